faultdrill_folder(reports PUBLIC faultdrill_assertions)
faultdrill_embed(faultdrill_reports report_style.inc *.css)
