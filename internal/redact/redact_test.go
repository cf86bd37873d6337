package redact

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "20000")
	m.Run()
}

// random builds the tests' secrets, so that this file holds none for a scanner to report.
func random(seed uint64, n int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	dice, text := rand.New(rand.NewPCG(seed, 0)), make([]byte, n)
	for i := range text {
		text[i] = alphabet[dice.IntN(len(alphabet))]
	}
	return string(text)
}

// check takes text in which each secret stands «so».
func check(t *testing.T, marked string) {
	t.Helper()
	var text, want string
	for rest := marked; rest != ""; {
		before, tail, found := strings.Cut(rest, "«")
		secret, after, _ := strings.Cut(tail, "»")
		text, want, rest = text+before+secret, want+before, after
		if found {
			want += Mark + strings.Repeat("\n", strings.Count(secret, "\n"))
		}
	}
	if got := Text(text); got != want {
		t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
	}
	if again := Text(want); again != want {
		t.Errorf("Text(%q) changes it again, to %q", want, again)
	}
}

func TestKnownForms(t *testing.T) {
	for i, f := range forms {
		token := "«" + f.prefix + random(uint64(i), f.length) + "»"
		check(t, "Use "+token+".")
		check(t, `{"log":"one\n`+token+`"} 密钥是`+token+"。")
	}
	check(t, "sent «eyJ"+random(1, 20)+".eyJ"+random(2, 40)+"."+random(3, 43)+"».")
	check(t, `curl -H "Authorization: Bearer «`+random(4, 32)+`»"`)
	check(t, "Authorization: Basic «YW5uOmh1bnRlcjI=»")
}

func TestPrivateKeys(t *testing.T) {
	begin, end := "-----BEGIN RSA "+"PRIVATE KEY-----", "-----END RSA "+"PRIVATE KEY-----"
	body := random(1, 64) + "\n" + random(2, 64)
	check(t, "a\n«"+begin+"\n"+body+"\nQg==\n"+end+"»\nb")
	check(t, "«"+begin+"\nProc-Type: 4,ENCRYPTED\n\n"+body+"\n"+end+"»")
	check(t, "«"+begin+"\nabc\n"+end+"»")
	check(t, `{"pem": "«`+begin+`\n`+random(3, 64)+`\n`+end+`»\n"}`)
	check(t, "«"+begin+"\n"+body+"»\n\nThe paste ends here.")
	check(t, `if strings.HasPrefix(pem, "`+begin+`") && strings.HasSuffix(pem, "`+end+`") {`)
	check(t, "-----BEGIN CERTIFICATE-----\n"+body+"\n-----END CERTIFICATE-----")
}

func TestAssignedSecrets(t *testing.T) {
	for line := range strings.Lines(`API_KEY=«abc»
export DB_PASSWORD=«correct_horse» # staging
PASSPHRASE="«correct horse battery»"
secret=«my-secret-value»
password: «swordfish»
password = «hunter2»
passwd: «123456»
- **Password**: «Tr0ub4dor!» (ask Ann)
Set token=«abcdef123456» and retry.
{"client_secret": "«a\"b c»", "user": "ann"}
{"args": "{\"password\": \"«hunter2»\"}"}
os.environ["API_TOKEN"] = '«letmein»'
password: str = "«hunter2»"
const apiKey = ` + "`«abc123»`" + `
dbPassword := "«hunter2»"
'password' => '«hunter2»',
<password>«hunter2»</password>
spring.datasource.password=«swordfish»
mysql --password=«swordfish» shop
Server=db;Password=«hunter2»;Database=shop
https://example.com/feed?access_token=«a1b2c3d4»&page=2
postgres://ann:«p@ss:w0rd»@db.example.com:5432/shop
redis://:«hunter2»@cache
数据库密码：«hunter2»，请勿外传
signing_key: «` + random(1, 32) + `»
AccountKey=«` + random(2, 86) + `==»;
auth = "«9f86d081884c7d659a2feaa0c55ad015»"`) {
		check(t, line)
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for line := range strings.Lines(`token := lexer.Next()
token = tokens[i+1]
token = previous
self.password = hashed
password = request.form["password"]
login(user=user, password=password, token=self.token)
connect(password=supplied)
API_KEY = os.environ.get("API_KEY")
const apiKey = process.env.API_KEY;
const apiKeyEnv, secret = "A", 2
TOKEN = "GITHUB_TOKEN"
PASSWORD = "password"
password: string;
password: SecretStr
token: CancellationToken
Config{Token: tok, Secret: cfg.OAuth2.Secret}
if password == "" || token != "(" {
case token::Comma => next(),
token: "(",
max_token = 4096
password_length = 12
password: "Enter your password"
log("password: " + masked + ".")
fmt.Printf("token=%s password: %q", a, b)
password: ${DB_PASSWORD}
token: ${{ secrets.GITHUB_TOKEN }}
PASSWORD=$DB_PASSWORD
API_KEY=<your key>
API_KEY=your-api-key
PASSWORD=
password = %
password: "********"
id-token: write
Vec<Token> tokens = scan();
The secret: never trust input.
Send a Bearer authentication/authorization header. Basic internationalization works.
key = "user_profile_settings_v2"
cacheKey = base64StdEncodingWithoutPadding
commit = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"
class="sk-fading-circle-container-wrapper" npm_config_registry task-runner-configuration
postgres://ann:${PASSWORD}@db https://example.com:8080?to=ann@example.com git@github.com:a/b.git
密码：至少八个字符`) {
		check(t, line)
	}
}

func TestRandomValuesAreFound(t *testing.T) {
	const trials = 2000
	missed := 0
	for seed := range uint64(trials) {
		if !strings.Contains(Text("key: "+random(seed, 32)), Mark) {
			missed++
		}
	}
	if missed > trials/200 {
		t.Errorf("%d of %d random keys were missed", missed, trials)
	}
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"password", "TOKEN", "key", "=", ":", "：", ">", "<", " ", "\n", "\r\n", `"`, `\`, "'", "://", "@", "$", "%", "\xff", "str",
		"hunter2", "Bearer ", "eyJ", ".", "sk-", random(1, 24), "-----BEGIN " + "PRIVATE KEY-----", "-----END ", "-----",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		if got := Text(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("Text(%q) = %q", text, got)
		}
	})
}
