package mask

import (
	"strings"
	"testing"
)

func TestSecretsAreKnownByTheirSurroundings(t *testing.T) {
	for _, form := range []string{
		"postgres://app:%s@db/shop", "redis://:%s@cache", "true --token=%s x", "tool --api-key %s", `tool --password="%s" x`,
		"-ldflags=-X=main.key=%s", `-ldflags "-X 'example.com/a/b.apiToken=%s'"`, "PGPASSWORD=%s psql", "GET /x?a=1&access_token=%s&b=2",
		`env = { API_TOKEN = "%s" }`, `{"password": "%s"}`, "Authorization: Bearer %s", "host=db password=%s user=a", `command = "a --token=\"%s\""`,
		"https://a.example/b?sv=1&sig=%s", "curl -s -u app:%s http://x", "DB_PASSWORD_PROD=%s x", "GITHUB_TOKEN_RO=%s", "API_KEY_EU=%s", `db_pass = "%s"`,
		"curl -uapp:%s x", "curl --user=app:%s x", "curl -u %s: x", "curl 'http://x?a=1&b=2' \\\n  -u app:%s",
	} {
		got := New("", nil).Text(strings.Replace(form, "%s", "madeUp12345", 1))
		if want := strings.Replace(form, "%s", Mark, 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := New("", nil).Text("DB_PASSWORD=cat x://a:b@c@d --token=abc"); got != "DB_PASSWORD=REDACTED x://a:REDACTED@d --token=REDACTED" {
		t.Error(got)
	}
}

func TestAFlagsValueNeedsNoEqualsSign(t *testing.T) {
	for text, want := range map[string]string{
		"client --password swordfish shop": "client --password REDACTED shop",
		"client -token 'open sesame' -v":   "client -token 'REDACTED' -v",
		"client --api-key plain":           "client --api-key REDACTED",
	} {
		if got := New("", nil).Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnAddressLosesItsPassword(t *testing.T) {
	for text, want := range map[string]string{
		`--sql_pass=plain my_pass = "plain"`:             `--sql_pass=REDACTED my_pass = "REDACTED"`,
		"postgres://app:a/b#1@db/shop":                   "postgres://app:REDACTED@db/shop",
		"app:plain@tcp(db:3306)/shop":                    "app:REDACTED@tcp(db:3306)/shop",
		"DSN=app:a@b:c@unix(/run/db)/shop":               "DSN=app:REDACTED@unix(/run/db)/shop",
		"host=db user=app password=plain dbname=shop":    "host=db user=app password=REDACTED dbname=shop",
		"Server=db;User Id=app;Password=plain;":          "Server=db;User Id=app;Password=REDACTED;",
		"https://madeUp1234567890abcdef@example.com/a.b": "https://REDACTED@example.com/a.b",
	} {
		if got := New("", nil).Text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"sort --key=2,2n", "--token=$TOKEN", `--token="${TOKEN}"`, "postgres://app:$PASS@db", "http://localhost:8080/a@b", "MAX_TOKENS=500",
		"TOKEN_FILE=/run/t0ken12345", "token = lexer.next_token2()", "sorted(xs, key=lambda x: x)", "connect(password=pw)", "the --token flag",
		"BenchmarkGet/key=abcdef123456", "unexpected token: EOF", "if token == other:", `EOF_TOKEN = "eof"`, "--use-token=true", "token=", "key:",
		"ssh://deploy_user1@example.com/a", "app:$PASS@tcp(db)/shop", "connect(port=1, user=u, password=pw)", "host=db password=$PASS",
		"--password is required", "psql --no-password shop", "psql --password -d shop", "--password $PASS", "sort --key name", "--token 500",
		"where qa_pass = 'failed'", `{"qa_pass":"yes","has_password":"no"}`, "docker run -u 1000:1000 x", "http://[::1]:80/a@b", "http://host:$PORT/a@b",
		"TOKEN_URL=https://auth1.example/x", "PASSWORD_HASHER=argon2id_v19", "TOKEN_BUCKET_SIZE=100", `{"signature":"abcdef123456"}`,
		"curl -s x && docker run -u 1000:1000 y", "curl x | sort -u a:b", "http://localhost:PORT/@vite/client", "GET /x?signature=ed25519&sig=rsa",
		"TOKEN_ENCODING=cl100k_base", `render_pass = "shadows"`,
	} {
		if got := New("", nil).Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAVariablesValueIsMaskedAnywhere(t *testing.T) {
	m := New(`name = "postgres", key = ["chacha20poly1305"]`, []string{
		"URL=db://a:made%21up999@b", "A_TOKEN=madeUp1234567890", "POSTGRES_PASSWORD=postgres", "B_PASSWORD=timeout", "C_PASSWORD=123456", "PWD=/home/a1/project",
	})
	for data, want := range map[string]string{
		`{"stderr":"no \"made!up999\"\nfor xmadeUp1234567890"}`:                                                     `{"stderr":"no \"REDACTED\"\nfor xREDACTED"}`,
		`["cut madeUp123…","tried 123456"]`:                                                                         `["cut REDACTED…","tried REDACTED"]`,
		`{"cause":"timeout","n":123456,"out":"0.123456 postgres /home/a1/project","name":"a key=chacha20poly1305"}`: "",
	} {
		if got := string(m.JSON([]byte(data))); want != "" && got != want || want == "" && got != data {
			t.Errorf("%s became %s", data, got)
		}
	}
}

func TestCommonValuesChangeNoNames(t *testing.T) {
	m := New("", []string{
		"A_PASSWORD=postgres", "B_PASSWORD=example", "C_PASSWORD=1", "A_TOKEN=true", "MAX_TOKENS=100000", "KEYBOARD=pc105layout",
		"SORT_KEY=created_at_v2", "CACHE_KEY=0123456789abcdef",
	})
	const names = `["BenchmarkGet/postgres-2","example.com/shop","postgres_test.go","n = 1","is true","100000","pc105layout","by created_at_v2","0123456789abcdef"]`
	if got := string(m.JSON([]byte(names))); got != names {
		t.Error(got)
	}
	if got := New("", []string{"A_TOKEN=madeUpHook"}).Text("/hooks/madeUpHook"); got != "/hooks/REDACTED" {
		t.Error(got)
	}
	if got := m.Text("postgres://app:postgres@db refused example."); got != "postgres://app:REDACTED@db refused REDACTED." {
		t.Error(got)
	}
}

func TestAnEscapedValueIsMaskedToo(t *testing.T) {
	m := New("", []string{`DB_PASSWORD=made "üp"/81`, "SLACK_WEBHOOK_URL=https://hooks.example/T1/madeUp"})
	for _, text := range []string{`made \"\u00fcp\"/81`, "made%20%22%C3%BCp%22/81", "made+%22%C3%BCp%22%2F81", "https://hooks.example/T1/madeUp"} {
		if got := m.Text(text); got != Mark {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAColumnOfSecretsIsKnownByItsNameAndACell(t *testing.T) {
	for text, want := range map[string]bool{
		"password=plain": true, "DB Password Prod=plain": true, "pwd=madeUp12345": true, "password=918273": true, "api_token=madeUp12345": true,
		"cost per token=1.2345e-06": false, "has_password=since May": false, "forgot_password=12": false, "api_pass=N": false,
		"token=ETH": false, "pwd=/home/build12": false, "qa_pass=flaky": false,
	} {
		name, cell, _ := strings.Cut(text, "=")
		if isSecret := InColumn(name); (isSecret != nil && isSecret(cell)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
