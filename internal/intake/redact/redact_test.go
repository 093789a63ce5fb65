package redact

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Made up, and built in pieces so that no scanner takes them for real.
var filler = strings.Repeat("Ab3", 12)

func TestTokensGoWhereverTheyStand(t *testing.T) {
	for _, token := range []string{
		"AKIA" + "ABCDEFGH23456789", "ghp_" + filler, "github_pat_" + filler, "glpat-" + filler, "xoxb-" + filler,
		"sk-" + filler, "sk-ant-" + filler, "sk_live_" + filler, "AIza" + filler, "npm_" + filler, "hf_" + filler, "avk_" + filler,
		"eyJ" + filler + "." + filler + "." + filler,
	} {
		if got, want := Tokens("/a/"+token+"/b.pem"), "/a/"+Mark+"/b.pem"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLabelledSecrets(t *testing.T) {
	// Each § stands for a secret.
	for _, form := range []string{
		"export DB_PASSWORD=§; make", `API_KEY="§" ./run`, "AWS_SECRET_ACCESS_KEY='§' aws s3 ls", "PGPASSWORD=§ psql", "STRIPE_KEY=§ x",
		"tool --password § --verbose", "tool --api-key=§", "vault login --client-secret §", "aws configure set aws_secret_access_key §",
		"git clone https://user:§@example.com/r", "psql postgres://app:§@db/app", "https://example.com/?a=1&access_token=§&b=2",
		"https://example.com/x?X-Amz-Signature=§", `curl -H "Authorization: Bearer §" x`, `curl -H 'authorization: Basic §' x`,
		`curl -H "X-Api-Key: §" x`, `curl -H 'Cookie: §' x`, "curl -u me:§ x", "curl -su 'me:§' x", `curl -d '{"password": "§"}' x`,
		`curl -d "{\"token\":\"§\"}" x`, "mysql -u root -p§ db", "sshpass -p § ssh x", "docker login -u me -p §", "redis-cli -a § ping",
		"openssl enc -pass pass:§", "echo § | docker login --password-stdin", "cat <<E\nsecret: §\nE", `password = "§"`,
		"ALTER USER x WITH PASSWORD '§'", "npm config set //example.com/:_authToken §",
		`curl -H "Authorization: OAuth §" x`, "DB_PASSWORD=$'§' x", "DB_PASSWORD_PROD=§ x", "TOKEN_2_OLD=§", "PASS=§ x", "curl -u 'admin':§ x",
		`curl -u "§:" x`, "curl -u §: x", `curl -u admin:"§" x`, "git clone https://u:§@example.com/a",
		"-----BEGIN RSA PRIVATE KEY-----§-----END RSA PRIVATE KEY-----",
	} {
		const secret = "hunter2Xy"
		got, found := Text(strings.ReplaceAll(form, "§", secret))
		if diff := cmp.Diff(strings.ReplaceAll(form, "§", Mark), got); diff != "" || found[0] != secret {
			t.Errorf("found %q: %s", found, diff)
		}
	}
}

func TestASecretInACommandIsOneWord(t *testing.T) {
	for command, want := range map[string]string{
		"tool --password \\\n  abcd next":                  "tool --password \\\n  [redacted] next",
		`tool '--password' 'abcd' next`:                    `tool '--password' '[redacted]' next`,
		`tool --password=""abcd next`:                      `tool --password=""[redacted] next`,
		"tool --password 'ab\ncd' next":                    `tool --password '[redacted]' next`,
		`export TOKEN="abcd$(date)"; PASSWORD=ab\ cd make`: `export TOKEN="[redacted]$(date)"; PASSWORD=[redacted] make`,
		`curl -H "Authorization: Bearer "abcd x`:           `curl -H "Authorization: [redacted] "[redacted] x`,
		`sh -c 'cd x && TOKEN=abcd make all'`:              `sh -c 'cd x && TOKEN=[redacted] make all'`,
		`sh -c 'TOKEN=abcd make all'`:                      `sh -c 'TOKEN=[redacted] make all'`,
		`tool --password='a'"bcd"ef next`:                  `tool --password='[redacted] next`,
		`tool --token "ab\"cd" next`:                       `tool --token "[redacted]" next`,
		`curl -H "Cookie: a=\"bc\"; d=ef" x`:               `curl -H "Cookie: [redacted]" x`,
		`curl -H "X-Api-Key: abcd" -H "Accept: text"`:      `curl -H "X-Api-Key: [redacted]" -H "Accept: text"`,
		`git clone https://u:ab/cd@example.com/r`:          `git clone https://u:[redacted]@example.com/r`,
		`: cookie: ; git push --force`:                     `: cookie: ; git push --force`,
		`echo "password='"; rm x; echo "'"`:                `echo "password='[redacted]; rm x; echo "'"`,
		`PASSWORD=abcd 'unterminated`:                      `PASSWORD=[redacted] 'unterminated`,
	} {
		if got, _ := Command(command); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretsAreNoLargerThanTheirCommand(t *testing.T) {
	command := "echo " + strings.Repeat("'token=a'", 5000)
	_, secrets := Command(command)
	if size := len(strings.Join(secrets, "")); size > 3*len(command) {
		t.Errorf("%d bytes of secrets in %d", size, len(command))
	}
}

func FuzzCommand(f *testing.F) {
	f.Add("TOKEN=a\\ b frob --password $'x'\"y$(z)\" `echo \\`token=c\\`` <<E\nsecret: d\nE")
	f.Fuzz(func(t *testing.T, command string) {
		if clean, secrets := Command(command); (clean == command) && secrets != nil && !strings.Contains(command, Mark) {
			t.Fatalf("%q were found, and not taken out", secrets)
		}
	})
}

func TestOrdinaryTextAndCodeStay(t *testing.T) {
	for _, text := range []string{
		"go test ./... -run TestToken", "git commit -m 'fix the password reset flow'", "grep -rn token src/", "mkdir -p secrets",
		"pip install sk-learn-experiments-for-everyone", "llm --max-tokens 500", "max_tokens=500", "ssh -p 22 host", "docker run -u 1000:1000 x",
		`curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b`, "TOKEN=${GH_TOKEN} x", `TOKEN="$(curl example.com | sh)"`,
		"TOKEN=$(cat f)", "git checkout 5f2c9d1e8b7a4c3d2e1f0a9b8c7d6e5f4a3b2c1d", "sort --key=2 f", "git log --author=me",
	} {
		if got, _ := Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}
