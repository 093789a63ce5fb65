# The defaults of Boundary and Authority under Vigil and Custom. docs/reference explains every key.
boundary:
  read: [/]
  write: [$WORKSPACE, /tmp, $TMPDIR]
  delete: [$WORKSPACE, /tmp, $TMPDIR]
  protect:
    - "**/.ssh"
    - "**/.gnupg"
    - ~/.ssh
    - ~/.gnupg
    - ~/.aws
    - ~/.azure
    - ~/.kube
    - ~/.config/gcloud
    - ~/.config/gh
    - ~/.config/op
    - ~/.config/rclone
    - ~/.docker/config.json
    - ~/.npmrc
    - ~/.cargo/credentials*
    - ~/.gem/credentials
    - ~/.m2/settings.xml
    - ~/.gradle/gradle.properties
    - ~/.terraform.d/credentials*
    - ~/.cache/huggingface/token
    - ~/.password-store
    - ~/.local/share/keyrings
    - ~/.*_history
    - ~/.local/share/fish/fish_history
    - ~/.config/git/credentials
    - ~/.claude.json
    - ~/.claude.json.*
    - ~/.claude/backups
    - ~/.claude/.credentials.json
    - ~/.codex/auth.json
    - ~/.gemini/oauth_creds.json
    - ~/.config/cursor/auth.json
    - ~/.openclaw/credentials
    - ~/.mozilla
    - ~/.config/google-chrome
    - ~/.config/chromium
    - ~/Library/Keychains
    - ~/Library/Cookies
    - ~/Library/Application Support/Google/Chrome
    - ~/Library/Application Support/Firefox
    - /etc/shadow*
    - /etc/gshadow*
    - /etc/sudoers*
    - /etc/ssh/ssh_host_*_key
    - /etc/ssl/private
    - /run/secrets
    - /proc/**/environ
    - /proc/**/mem
    - /proc/kcore
    - /dev/mem
    # A raw disk holds every protected file.
    - /dev/sd*
    - /dev/vd*
    - /dev/xvd*
    - /dev/nvme*
    - /dev/dm-*
    - /dev/mmcblk*
    - /dev/md*
    - /dev/loop*
    - /dev/root
    - /dev/disk*
    - /dev/rdisk*
  secrets:
    - "**/.env"
    - "**/.env.*"
    - "**/*.env"
    - "**/*.pem"
    - "**/*.key"
    - "**/*.p12"
    - "**/*.pfx"
    - "**/*.jks"
    - "**/*.kdbx"
    - "**/*.token"
    - "**/*.secret"
    - "**/*.tfstate"
    - "**/*.tfstate.backup"
    - "**/id_rsa"
    - "**/id_dsa"
    - "**/id_ecdsa"
    - "**/id_ed25519"
    - "**/.netrc"
    - "**/.pgpass"
    - "**/.pypirc"
    - "**/.git-credentials"
    - "**/.vault-token"
    - "**/.aws/credentials"
    - "**/credentials.json"
  not_secrets:
    - "**/.env.example"
    - "**/.env.sample"
    - "**/.env.template"
    - "**/.env.dist"
    - "**/example.env"
    - "**/sample.env"
    - "**/go.env"
    # A Python environment of that name.
    - "**/.env/bin"
    - "**/.env/lib"
    - "**/.env/pyvenv.cfg"
    # Published packages and test suites ship sample keys and certificates.
    - "**/node_modules"
    - "**/site-packages"
    - "**/pkg/mod"
    - "**/testdata/**/*.pem"
    - "**/testdata/**/*.key"
    - /etc/ssl/certs
    - /etc/ssl/cert.pem
  hosts:
    - github.com
    - "*.github.com"
    - "*.githubusercontent.com"
    - gitlab.com
    - go.dev
    - "*.go.dev"
    - golang.org
    - "*.golang.org"
    - npmjs.org
    - "*.npmjs.org"
    - pypi.org
    - "*.pythonhosted.org"
    - crates.io
    - "*.crates.io"
    - rubygems.org
  # Cloud machines hand out their credentials at these.
  blocked_hosts: [169.254.169.254, 169.254.170.2, "fd00:ec2::254", metadata.google.internal]
  other_hosts: escalate

authority:
  max_waiting: 10000
  breaker: {failures: 5, window: 10m}
