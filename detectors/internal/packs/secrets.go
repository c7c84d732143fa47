package packs

import (
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/language"
	"github.com/hushproc/hushproc/detectors/internal/rule"
	"github.com/hushproc/hushproc/detectors/internal/values/credential"
)

// secretRules find credentials that have no vendor's format.
var secretRules = []rule.Rule{
	{
		Info: secret("private_key", "a private key"),
		About: "A PEM block that names a PRIVATE KEY, even its start or end alone; a random value or a wallet's " +
			"recovery phrase by field name or label",
		Formats: []rule.Format{
			{Triggers: []string{"-----begin "}, Find: credential.FindPrivateKey},
			{Triggers: []string{"-----end "}, Find: credential.FindEndOfPrivateKey},
		},
		Labels: []rule.Label{
			{Read: credential.ReadRandomKey, Whole: credential.IsRandomKey},
			{Role: "mnemonic", Read: credential.ReadMnemonic},
		},
		Finds: []string{
			"«‹pem RSA›»", "«‹pem OPENSSH›» follows", "«-----BEGIN PRIVATE" + " KEY-----\n‹b64 64›\n‹b64 64›»",
			`key = "«-----BEGIN PRIVATE` + ` KEY-----\n‹b64 64›\n-----END PRIVATE KEY-----»\n"`,
			`{"private_key":"«‹hex 64›»"}`,
		},
		Ignores: []string{
			"-----BEGIN PUBLIC KEY-----\n‹b64 64›\n-----END PUBLIC KEY-----",
			"The file opens with -----BEGIN PRIVATE" + " KEY----- and a line break",
			"-----BEGIN PRIVATE" + " KEY-----\n...\n-----END PRIVATE KEY-----",
			"private_key: /etc/ssl/private/server.key",
		},
	},
	{
		Info:  secret("jwt", "a JSON Web Token"),
		About: "Signed or encrypted. One with the role `anon` and no subject is public, and stays",
		Formats: []rule.Format{
			{Shape: `eyJ[\w-]{8,}\.ey[\w-]{4,}\.([\w-]{2,})?`, Valid: isPrivateJWT},
			{Shape: `eyJ[\w-]{16,}\.[\w-]*\.[\w-]{12,}\.[\w-]{8,}\.[\w-]{16,}`},
		},
		Finds: []string{
			"«eyJ‹b64u 33›.eyJ‹b64u 900›.‹b64u 342›x»", "«eyJ‹b64u 20›.eyJ‹b64u 40›.» is unsigned",
			"«eyJ‹b64u 40›..‹b64u 16›.‹b64u 90›.‹b64u 22›»",
		},
		Ignores: []string{
			`{"cursor":"eyJpZCI6MTIzNDU2LCJwYWdlIjoyfQ"}`, "eyJpZCI6MTIzNDU2fQ.‹b64u 43›", "eyJhbGciOiJIUzI1NiJ9...",
		},
	},
	{
		Info:  secret("authorization", "an authorization header"),
		About: "The value of an Authorization header; a random value after Bearer; a user and password after Basic",
		Formats: []rule.Format{
			{Triggers: []string{"bearer "}, Find: credential.FindBearer},
			{Triggers: []string{"basic "}, Find: credential.FindBasic},
		},
		Labels: []rule.Label{
			{Read: credential.ReadAuthorization},
			{Role: "basic", Read: credential.ReadBare(credential.IsBasicCredential),
				Whole: credential.IsBasicCredential},
		},
		Finds: []string{
			"Authorization: «Bearer ‹b62 32›»", `{"Proxy-Authorization":"«Token ‹hex 40›»"}`,
			"send Bearer «‹b64u 40›» along",
			"Basic «‹base64 ada:k3Pz81xQ›»", `{"auth":"«‹base64 ada:k3Pz81xQ›»"}`,
		},
		Ignores: []string{
			"Authorization: Bearer <token>", `-H "Authorization: Bearer $API_TOKEN"`,
			"Authorization: Bearer YOUR_ACCESS_TOKEN",
			"the bearer of bad news", "basic configuration", `{"authorization":"required"}`,
			`{"authorization":"iauth_‹b62 24›"}`,
		},
	},
	{
		Info: secret("password", "a password"),
		About: "By field name or label; in a sentence when it has a digit or symbol; in a URL, a connection string, " +
			"`.pgpass` or a command's options; a salted hash",
		Formats: []rule.Format{
			{Triggers: []string{"@"}, Find: credential.FindURLPassword},
			{Triggers: []string{" -u ", " --user "}, Find: credential.FindCurlPassword},
			{Triggers: []string{" -p"}, Find: credential.FindMySQLPassword},
			{Triggers: []string{" -p ", " -a ", " -w "}, Find: credential.FindOptionPassword},
			{Triggers: []string{"@"}, Find: credential.FindOraclePassword},
			{Triggers: []string{"={"}, Find: credential.FindBracedPassword},
			{Triggers: []string{":0000:", ":00000:", ":*:"}, Find: credential.FindPgpassPassword},
			{Shape: `\$2[aby]\$\d\d\$[A-Za-z0-9./]{53}|\$(apr1|[56])\$[A-Za-z0-9./]{8,16}\$[A-Za-z0-9./]{22,86}`},
		},
		Labels: []rule.Label{
			{Read: credential.ReadPassword, Whole: credential.IsWholePassword, AmongOthers: credential.MayBePassword},
			{Role: "short", Read: credential.ReadSpokenPassword, Whole: isSpokenPassword},
			{Role: "caption", Read: credential.ReadSpokenPassword, Whole: isSpokenPassword},
			{Role: "variable", Needs: rule.AllCapitals, Read: credential.ReadPassword,
				Whole: credential.IsWholePassword},
			{Role: "sentence", Read: credential.ReadSpokenPassword},
			{Role: "declared", Read: credential.ReadPassword, Whole: credential.IsDeclaredSecret},
		},
		Finds: []string{
			`{"password":"«hunter2»"}`, `{"newPassword":"«correct horse battery staple»"}`, "db_password=«x7Kq92mZ»",
			"PGPASSWORD=«swordfish» psql", "  password: «swordfish»\n", `password = "«Tr0ub4dor&3»"`,
			"{'user': 'ada', 'password': '«s3cr3t!x»'}", "<password>«k3Pz81xQ»</password>",
			"postgresql://app:«p@ss‹b62 8›»@db.example.com:5432/app", "redis://:«‹b62 12›»@cache",
			"Server=db;User Id=sa;Password=«Zx81!kqp»;Encrypt=true", "Log in with password «EA3J$%9v@h*!9»; then wait",
			"my password is «tulip42!».", "비밀번호는 «tulip42!»입니다", "- name: DB_PASSWORD\n  value: \"«k3Pz81xQ»\"",
			`{"name":"DB_PASSWORD","value":"«k3Pz81xQ»"}`, "user,password\nada,«swordfish»\n",
			`{"password":"«e(9+tF$wI:LY{ock»"}`, `{"password":"«Blue.Falcon1137»"}`, `{"password":"«monkey»"}`,
			"db_password=«x7KqZJFYTAMH»\n",
		},
		Ignores: []string{
			`password = os.environ["DB_PASSWORD"]`, "password: string", "connect(user=user, password=password)",
			"password = getPassword()", "password: ${DB_PASSWORD}", "password=$DB_PASS",
			"password: {{ vault_password }}",
			`{"password":"********"}`, `{"password":"Password"}`, `{"password":["is too short"]}`,
			`{"password":{"type":"string","code":"too_short"}}`, `{"password_policy":"strict8"}`,
			"Enter your password to go on",
			"if password == other {", "self.password = config.db.password", "PWD=/home/ada/project",
			"postgres://user:password@localhost/db", "https://example.com:8443/a",
			"| password | string |\n| remember_me | boolean |\n", `print("password: " + value + "!")`,
			"the password SHA-256 digest", "POSTGRES_PASSWORD: postgres", "tests pass: 1200", "password = x509Phrase",
		},
	},
	{
		Info:    secret("one_time_code", "a one-time code"),
		About:   "Four to eight digits, by field name or in the sentence that sends them",
		Formats: oneTimeCodeFormats(),
		Labels:  []rule.Label{{Read: credential.ReadOneTimeCode}},
		Finds: []string{
			"Your verification code is «482913»", "Your login code for Acme is «482-913».",
			"Verification code:\n\n«482913»",
			"«482913» is your Acme verification code", "인증번호 [«482913»]를 입력하세요", "인증번호는 «482913»입니다",
			`{"otp":"«482913»"}`,
			"Your one-time password is **«4829»**",
		},
		Ignores: []string{
			"The verification code is 6 digits long", "The verification code expires in 3600 seconds", "otp: 123456",
			"Your code is 4821 lines long", "2048 is your limit", "Enter the verification code",
			"verification codes: 1200",
		},
	},
	{
		Info:  secret("session_token", "a session token"),
		About: "By field name or label; a Cookie header that holds a random value",
		Labels: []rule.Label{
			{Read: credential.ReadKey, Whole: credential.IsKey},
			{Role: "sentence", Read: credential.ReadRandomKey},
			{Role: "cookie", Read: credential.ReadCookies, Whole: credential.IsCookies},
		},
		Finds: []string{
			`{"session_token":"«sess_‹hex 12›»"}`, `{"SessionToken":"«‹b64 200›»"}`,
			"Cookie: «theme=dark; sid=‹b62 32›»",
			"JSESSIONID=«‹HEX 32›»",
		},
		Ignores: []string{`{"session_id":"‹uuid›"}`, "Cookie: theme=dark; lang=en",
			"session_token: Optional[str] = None"},
	},
	{
		Info:  secret("api_key", "an API key"),
		About: "By field name or label, unless the value is a sample, a reference or a name",
		Labels: []rule.Label{
			{Unless: rule.PublicNoun, Read: credential.ReadToken, Whole: credential.IsToken},
			{Role: "weak", Unless: rule.HarmlessNoun, Read: credential.ReadRandomKey, Whole: credential.IsRandomKey},
			{Role: "secret", Read: credential.ReadBare(credential.IsSecret), Whole: credential.IsSecret},
			{
				Role: "variable", Needs: rule.AllCapitals, Unless: rule.HarmlessNoun, Read: credential.ReadRandomKey,
				Whole: credential.IsRandomKey,
			},
			{Role: "sentence", Read: credential.ReadRandomKey},
		},
		Finds: []string{
			`{"api_key":"«‹b62 24›»"}`, "X-Api-Key: «‹uuid›»", "DEEPSEEK_API_KEY=«sk-‹hex 32›»",
			`client_secret = "«‹b64u 40›»"`,
			"export MAPS_KEY=«‹b62 32›»", "Your API key is «‹b62 32›».", `{"secret":"«‹hex 40›»"}`,
			"AccountKey=«‹b64 86›==»;EndpointSuffix=core",
		},
		Ignores: []string{
			"api_key=<your-key>", "Rotate the API key before Friday", `api_key = "YOUR_API_KEY"`,
			"apiKey: process.env.API_KEY",
			`{"secrets":"read"}`,
			"secret: my-tls-secret", `{"key":"‹hex 32›"}`, "PUBLIC_KEY=‹b62 32›", `{"api_key_id":"‹b62 24›"}`,
			`API_KEY = "sk-..."`,
			`{"api_key":"pk_live_‹b62 24›"}`, "Setup: put your API key in the settings file.",
			`{"idempotency_key":"‹uuid›"}`,
			"NEXT_PUBLIC_API_KEY=‹b62 32›",
		},
	},
	{
		Info: secret(finding.AccessToken, "an access token"),
		About: "By field name or label. Under a plain `token` the value must look random, and " +
			"paging tokens are left alone",
		Labels: []rule.Label{
			{Read: credential.ReadToken, Whole: credential.IsToken},
			{Role: "document", Read: credential.ReadBare(isNoDocumentID), Whole: isNoDocumentID},
			{Role: "plain", Unless: rule.HarmlessNoun, Read: credential.ReadRandomKey, Whole: credential.IsRandomKey},
			{Role: "client", Read: credential.ReadBare(isClientToken), Whole: isClientToken},
			{Role: "sentence", Read: credential.ReadRandomKey},
		},
		Finds: []string{
			`{"access_token":"«‹b62 20›»"}`, `{"token":"«‹hex 40›»"}`, "NPM_TOKEN=«‹uuid›»",
			"Security token «‹B36 31›» was issued",
		},
		Ignores: []string{
			`{"next_page_token":"‹b64u 60›","max_tokens":512}`, `{"NextToken":"‹b64 80›"}`,
			`{"pagination":{"token":"‹b62 40›"}}`, "token: string",
			`{"etag":"0f1e2d3c4b5a69788796a5b4c3d2e1f0","tokenizerId":"a1b2c3d4e5f60718"}`, `{"token":"0x‹hex 40›"}`,
			`{"token_type":"Bearer"}`, "token = lexer.nextToken()", "https://graph.example/users?$skiptoken=‹b62 60›",
			`{"ClientToken":"‹uuid›"}`, `{"cursor":"‹base64 {"token":"a81Kx02mPq7Zt4Lw9c"}›"}`,
		},
	},
}

// isNoDocumentID is for names such as node_token, under which Lark gives a short id and k3s a long secret.
func isNoDocumentID(value []byte) bool { return len(value) >= 40 && credential.IsRandomKey(value) }

func isSpokenPassword(value []byte) bool {
	return credential.ReadSpokenPassword(value, 0) == len(value)
}

func isPrivateJWT(token []byte) bool { return !credential.IsPublicJWT(token) }

func oneTimeCodeFormats() []rule.Format {
	formats := []rule.Format{{Triggers: []string{" is your "}, Find: credential.FindCodeBeforeCue}}
	for _, cue := range language.List("one_time_code_cues") {
		formats = append(formats, rule.Format{Triggers: []string{cue}, Find: credential.FindCodeAfterCue(cue)})
	}
	return formats
}

// isClientToken leaves alone the UUIDs with which AWS makes calls idempotent.
func isClientToken(value []byte) bool {
	return credential.IsRandomKey(value) && !credential.IsUUID(value)
}
