# A file for `faultdrill serve`: the backend behind gateway.yaml.
routes:
  - {match: GET /text, respond: {body: Some text.}}
  - {match: GET /image, respond: {body: picture, headers: {Content-Type: image/png}}}
  - {match: GET /audio, respond: {body: sound, headers: {Content-Type: audio/wav}}}
  - {match: GET /document, respond: {body: "%PDF", headers: {Content-Type: application/pdf}}}
  - match: GET /parts
    respond:
      headers: {Content-Type: multipart/mixed; boundary=next}
      body: "--next\r\n\r\nSome text.\r\n\
        --next\r\nContent-Type: image/png\r\n\r\npicture\r\n\
        --next\r\nContent-Type: application/pdf\r\n\r\n%PDF\r\n--next--"
  - {match: GET /error, script: [{status: 500, times: forever}]}
  - {match: GET /slow, script: [{delay: 1300ms, times: forever}]}
