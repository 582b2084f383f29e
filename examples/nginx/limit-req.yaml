# limit_req sheds load. It sends no Retry-After unless add_header does.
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
        limit_req_zone $server_port zone=all:1m rate=20r/s;
        map $status $retry_after { 429 1; }
        upstream invoices { server 127.0.0.1:{{backend.port}}; }
        server {
          listen 127.0.0.1:{{port}};
          location / {
            proxy_pass http://invoices;
            proxy_read_timeout 1s;
            limit_req zone=all burst=10 nodelay;
            limit_req_status 429;
            add_header Retry-After $retry_after always;
          }
        }
      }
tools:
  get_invoice:
    backend: GET /invoices/{id}
  send_invoice:
    backend: POST /invoices/{id}/sends
promises: {attempts: 1, deadline: 3s, rate: 20/s, burst: 10}
