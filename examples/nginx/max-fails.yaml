# max_fails is a breaker. With one live entry nginx would ignore it, hence the backup that is down.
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
          server 127.0.0.1:{{backend.port}} max_fails=3 fail_timeout=2s;
          server 127.0.0.1:{{backend.port}} backup down;
        }
        server {
          listen 127.0.0.1:{{port}};
          location / {
            proxy_pass http://invoices;
            proxy_read_timeout 1s;
            proxy_next_upstream error timeout;
          }
        }
      }
tools:
  get_invoice:
    backend: GET /invoices/{id}
  send_invoice:
    backend: POST /invoices/{id}/sends
promises:
  attempts: 1
  deadline: 3s
  breaker: {opens_after: 3, open_for: 2s, trips_on: [reset, timeout]}
