# nginx as it comes, with two servers: with one it would neither retry nor count failures.
stack:
  command: nginx -p {{dir}} -c nginx.conf -e stderr
  protocol: http
  files:
    nginx.conf: |
      daemon off;
      pid nginx.pid;
      events {}
      http {
        access_log off;
        client_body_temp_path body; proxy_temp_path proxy;
        fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
        upstream invoices {
          server 127.0.0.1:{{backend.port}};
          server 127.0.0.1:{{backend.port}};
        }
        server {
          listen 127.0.0.1:{{port}};
          location / {
            proxy_pass http://invoices;
          }
        }
      }
tools:
  get_invoice:
    backend: GET /invoices/{id}
  set_note:
    backend: PUT /invoices/{id}/note
  send_invoice:
    backend: POST /invoices/{id}/sends
