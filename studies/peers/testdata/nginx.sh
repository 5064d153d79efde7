own="$PWD/nginx-$ASSAY_PORT"
if [ -n "$ASSAY_WORK" ]; then own="$ASSAY_WORK/nginx-$ASSAY_PORT"; fi
mkdir -p "$own"
cat >"$own/nginx.conf" <<END
pid "$own/pid";
user $(id -un) $(id -gn);
error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path "$own"; proxy_temp_path "$own"; fastcgi_temp_path "$own";
  uwsgi_temp_path "$own"; scgi_temp_path "$own";
  server { listen 127.0.0.1:$ASSAY_PORT; return 200 ok; }
}
END
exec nginx -g 'daemon off;' -c "$own/nginx.conf"
