#!/bin/sh
# Starts Alertmanager with alertmanager.yml, and with the webhook that ALERT_WEBHOOK_URL names, if any.
# Alertmanager reads no variables itself. Any arguments are passed on to it.
set -eu

refuse() {
    # The address may hold a secret, so it is never printed.
    echo "ALERT_WEBHOOK_URL must start with http:// or https://, and hold no spaces." >&2
    exit 2
}

url=${ALERT_WEBHOOK_URL:-}
case $url in
    *[[:space:]]*) refuse ;;
    "" | http://?* | https://?*) ;;
    *) refuse ;;
esac

# Only its owner can read a file from mktemp.
config=$(mktemp)
cat "$(dirname "$0")/alertmanager.yml" > "$config"
if [ -n "$url" ]; then
    # No character has a special meaning in a YAML block scalar, so the address needs no escaping.
    printf '\n    webhook_configs:\n      - send_resolved: true\n        url: |-\n          %s\n' "$url" >> "$config"
fi

# Debian gives the program a longer name.
program=$(command -v alertmanager || echo prometheus-alertmanager)
exec "$program" --config.file="$config" "$@"
