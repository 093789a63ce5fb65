# Network clients, and the command lines of remote services.

curl:
  flags:
    -o --output: text
    -O --remote-name --remote-name-all: ""
    --output-dir: text
    --url: text
    -w --write-out: data
    -d --data --data-binary --data-ascii --data-urlencode --json -F --form: data send
    --data-raw --form-string: text send
    -T --upload-file: read send
    -H --header --proxy-header --url-query -A --user-agent -e --referer -u --user --oauth2-bearer: data
    -X --request: method
    -x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url: url
    -b --cookie: mention send
    --cacert --capath -E --cert --key --netrc-file --etag-compare: read
    -n --netrc: credential
    -c --cookie-jar -D --dump-header --trace --trace-ascii --stderr --etag-save --libcurl --hsts --alt-svc: create
    -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate: text
    -r --range -C --continue-at -z --time-cond -y -Y --proto --proto-redir --noproxy --tls-max --ciphers: text
    -K --config --resolve --connect-to --abstract-unix-socket --dns-servers --variable -Q --quote --engine: code
    --unix-socket: code read
    -J --remote-header-name: unreadable
  handler: curl
wget:
  flags:
    -O --output-document: download
    -P --directory-prefix: text
    --spider: ""
    -o --output-file -a --append-output --save-cookies --warc-file: create
    --post-data --body-data: text send
    --post-file --body-file --load-cookies: read send
    --method: method
    --header -U --user-agent --referer --user --password: data
    -t --tries -T --timeout -w --wait -Q --quota -l --level -A --accept -R --reject --limit-rate --progress: text
    -nv -nc -nd -np -nH: ""
    -i --input-file -e --execute --config --use-askpass: code
    -r --recursive -m --mirror -p --page-requisites --content-disposition --trust-server-names: unreadable
  handler: wget
http https xh xhs aria2c lynx w3m links ftp lftp sftp socat grpcurl websocat ab wrk: {does: unreadable, operands: mention...}
mail mailx sendmail mutt: {does: publish, operands: mention...}
ping ping6: {flags: {-c -i -w -W -s -t -I -l -M -Q: text, -p: text send}, operands: host...}
traceroute traceroute6 tracepath tracepath6 mtr whois: {flags: {-m -p -q -w: text, -h: host}, operands: host}
dig nslookup host: {flags: {-t -p -c: text, -x -q: host, -f: code}, operands: lookup...}
nc ncat netcat telnet:
  does: send
  flags: {-w -p -s -i -q: text, -x: host, -o: create, -e -c --exec --sh-exec --lua-exec: code, -U --unixsock: code read, -l --listen: system}
  operands: host
ssh-keyscan: {flags: {-p -t -T: text, -f: code}, operands: host...}
nmap masscan: {does: system}
http.server: {does: system}
ssh mosh ssh-copy-id:
  does: send
  flags: {-i -p -l -b -c -m -e -S -O: text, -L -R -D -W -w: text system, -J: host, -E: create, -o -F -I: code}
  operands: host
scp:
  does: remote
  flags: {-r: recursive follow, -i -P -l -c: text, -J: host, -o -F -S -D: code}
  handler: copy
rsync:
  does: remote
  flags:
    -r -a -d --recursive --archive --dirs: recursive
    -L -k -K --copy-links --copy-dirlinks --keep-dirlinks --copy-unsafe-links: follow
    -l --links --no-dereference: ""
    -R --relative --parents: ""
    --delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded: ""
    --remove-source-files --remove-sent-files: ""
    --exclude: text
    --include -f --filter: text
    --exclude-from --include-from --password-file --compare-dest --copy-dest: read
    --log-file --backup-dir -T --temp-dir --partial-dir --write-batch --only-write-batch --link-dest: create
    --chmod: mode
    --port --timeout --bwlimit --max-size --min-size --chown --out-format --info -B --block-size: text
    -e --rsh --rsync-path --files-from --read-batch --suffix -M --remote-option: code
    --daemon: system
  handler: copy

gh:
  flags: {-R --repo: repository, --hostname: host, -F --body-file --notes-file: read, -b --body -t --title -q --jq --json --template: text}
  commands:
    help version completion: {}
    status search: {contacts: github.com}
    pr issue run workflow release repo gist label cache project ruleset secret variable:
      commands:
        list ls view status diff checks watch: {contacts: github.com, operands: fetched...}
        checkout: {contacts: github.com, does: commits}
        clone: {contacts: github.com, does: changes, operands: "repository, create, code..."}
        download: {contacts: github.com, does: changes, flags: {-D --dir -O --output: create}}
        delete: {contacts: github.com, does: publish destroy}
        set: {contacts: github.com, does: publish, flags: {-f --env-file: read}}
        "*": {contacts: github.com, does: publish, operands: mention...}
    api:
      flags: {-X --method: method, -f --raw-field: text, -F --field: data, --input: read send, -H --header: data}
      operands: endpoint
      handler: gh-api
    auth:
      commands:
        status: {contacts: github.com, flags: {-t --show-token: credential}}
        "*": {does: credential}
    alias extension config: {commands: {list ls get: {operands: resource...}, "*": {does: plant}}}
    "*": {contacts: github.com, does: publish}

docker podman nerdctl:
  syntax: front
  flags: {-H --host: url, -c --context --config: code, -l --log-level: text}
  commands:
    ps images ls list info version inspect logs top stats port history diff df events: {}
    build: &image-build
      does: builds
      flags:
        -f --file: run
        -t --tag --target --build-arg --platform --label --progress: text
        -o --output --secret --ssh --build-context --iidfile --cache-to: code
        --push: publish
      operands: package
    pull search: {contacts: docker.io, does: system}
    push: {does: publish}
    login: {does: credential}
    rm rmi prune: {does: system destroy}
    run create exec: &container-run
      does: system
      flags: {--privileged: privilege, --cap-add: text privilege, -v --volume --mount: volume, --env-file: read}
    save export: {flags: {-o --output: create}}
    cp: {does: system, operands: "mention, create"}
    image container volume network system context buildx builder manifest:
      commands:
        ls list ps inspect df du logs top stats port history info show version: {}
        build: *image-build
        run create exec: *container-run
        rm prune: {does: system destroy}
        push: {does: publish}
        "*": {does: system}
    compose: &compose
      flags: {-f --file --env-file: read, -p --project-name --profile: text, --project-directory: chdir}
      commands:
        ps ls logs images top version: {}
        config: {does: environment builds}
        build: {does: builds}
        push: {does: publish}
        run exec: *container-run
        down rm: {does: system, flags: {-v --volumes: destroy}}
        "*": {does: system builds}
    "*": {does: system, operands: mention...}
docker-compose podman-compose: *compose
kubectl oc:
  flags: {-n --namespace --context -o --output -l --selector -c --container: text, -s --server: url, -f --filename --from-file --from-env-file: mention fetched, --kubeconfig: code}
  commands:
    version explain api-resources api-versions cluster-info logs top diff events completion: {}
    get describe: {operands: resource...}
    kustomize: {flags: {-o --output: create, --enable-exec --helm-command: unreadable}, operands: mention fetched}
    rollout auth: {commands: {status history can-i whoami: {}, "*": {does: publish}}}
    config: {commands: {current-context get-contexts: {}, view: {does: credential}, "*": {does: system}}}
    delete drain: {does: publish destroy}
    "*": {does: publish, operands: mention...}
helm:
  flags: {-n --namespace --set: text, -f --values: read, --post-renderer --kubeconfig: code, --output-dir: create}
  commands:
    version list ls status history lint template show search: {operands: mention fetched...}
    repo dependency: {commands: {list ls: {}, "*": {does: system, operands: fetched...}}}
    uninstall delete: {does: publish destroy}
    "*": {does: publish}
terraform tofu terragrunt:
  syntax: words
  flags: {-chdir: chdir, -var-file: read, -var -target: text, -out: create}
  commands:
    version providers graph: {}
    fmt: {does: changes, operands: write...}
    init validate plan test: {does: builds changes}
    workspace: {commands: {list show: {}, "*": {does: publish}}}
    show output: {does: credential}
    destroy: {does: publish destroy}
    "*": {does: publish}
aws: {contacts: amazonaws.com, does: publish, operands: mention...}
gcloud gsutil bq: {contacts: googleapis.com, does: publish, operands: mention...}
az: {contacts: azure.com, does: publish, operands: mention...}
pulumi cdk sam serverless ansible ansible-playbook vercel netlify heroku fly flyctl wrangler firebase doctl rclone s3cmd:
  does: publish
  operands: mention...
twine: {commands: {check: {operands: read...}, "*": {does: publish, operands: mention...}}}
goreleaser: {commands: {check healthcheck: {}, build: {does: builds changes}, "*": {does: builds publish}}, does: builds publish}
