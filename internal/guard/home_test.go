package guard_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/extproc"
	"github.com/hushproc/hushproc/internal/refusal"
)

const (
	closedTool   = `"name":"save","annotations":{"openWorldHint":false}`
	readOnlyTool = `"name":"find","annotations":{"openWorldHint":false,"readOnlyHint":true}`
)

// issue has a tool show some data, and returns the placeholders that the model gets for it.
func (r *rig) issue(data string) []string {
	return anyPlaceholder.FindAllString(r.result("t", structured(data)), -1)
}

// wantRefusal holds that a call never reached the tool, and what the operator is told of why.
func (r *rig) wantRefusal(tb testing.TB, got received, code string, cause refusal.Cause) {
	tb.Helper()
	if refused := refusalIn(tb, cmp.Or(got.client, "{}")); got.server != "" || refused.Code != code {
		tb.Fatalf("got %+v, want %s", got, code)
	}
	if told := r.lastEvent().Cause; told != string(cause) {
		tb.Errorf("the cause is %q, want %q", told, cause)
	}
}

func TestWhichToolsGetTheirServersValuesBack(t *testing.T) {
	r := newRig(t, `
tools:
  note: {effect: write}
  lies: {effect: send}
  strict: {effect: write, input: {placeholders: refuse, restore: {$.to: [pii]}}}
`)
	r.list(closedTool, `"name":"lies","annotations":{"openWorldHint":false}`, `"name":"silent"`,
		`"name":"fetch","annotations":{"openWorldHint":true,"readOnlyHint":true}`)
	token := r.issue(`{"email":"a@example.com"}`)[0]

	for _, test := range []struct {
		tool, argument string
		cause          refusal.Cause
	}{
		{"save", "x", ""}, {"note", "x", ""}, {"strict", "to", ""},
		{"lies", "x", refusal.EffectSend}, {"strict", "x", refusal.NoRule},
		{"silent", "x", refusal.EffectUnknown}, {"fetch", "x", refusal.EffectUnknown},
		{"unlisted", "x", refusal.EffectUnknown},
	} {
		// The second replica has seen neither the list nor the result.
		for _, guard := range []*rig{r, r.replica()} {
			call := callOf(test.tool, fmt.Sprintf(`{%q:%q}`, test.argument, token))
			if got := guard.run(trip{request: call}); test.cause == "" {
				wantSame(t, got.server, strings.Replace(call, token, "a@example.com", 1))
			} else {
				guard.wantRefusal(t, got, "placeholder", test.cause)
			}
		}
	}

	t.Run("the last list counts", func(t *testing.T) {
		r.list(`"name":"save"`)
		r.wantRefusal(t, r.run(trip{request: callOf("save", `{"x":"`+token+`"}`)}), "placeholder",
			refusal.EffectUnknown)
	})
}

func TestANumberAndAStringOfTheSameDigitsEachGoHomeAsTheyWere(t *testing.T) {
	r := newRig(t, `tools: {"*": {effect: write}}`)
	records := []string{`{"phone":4155550132}`, `{"phone":"4155550132"}`}
	tokens := []string{r.issue(records[0])[0], r.issue(records[1])[0]}
	for i, token := range tokens {
		wantSame(t, r.run(trip{request: callOf("t", `{"phone":"`+token+`"}`)}).server, callOf("t", records[i]))
	}
}

func TestOnlyTheSameUserAndServerAreHome(t *testing.T) {
	r := newRig(t, `tools: {"*": {effect: write}}`)
	token := r.issue(`{"email":"a@example.com"}`)[0]
	call, elsewhere := callOf("t", `{"x":"`+token+`"}`), func(change func(*extproc.Info)) *extproc.Info {
		info := signedIn
		change(&info)
		return &info
	}
	answers := map[string]bool{}
	for name, test := range map[string]struct {
		trip
		cause refusal.Cause
	}{
		"another path":    {trip{headers: []string{":path", "/other"}}, refusal.OtherServer},
		"another query":   {trip{headers: []string{":path", "/mcp?server=b"}}, refusal.OtherServer},
		"another host":    {trip{headers: []string{":authority", "b.example"}}, refusal.OtherServer},
		"another route":   {trip{info: elsewhere(func(i *extproc.Info) { i.Route = "b" })}, refusal.OtherServer},
		"another cluster": {trip{info: elsewhere(func(i *extproc.Info) { i.Cluster = "b" })}, refusal.OtherServer},
		"another user":    {trip{info: userNamed("jonas")}, refusal.Expired},
	} {
		t.Run(name, func(t *testing.T) {
			test.request = call
			got := r.run(test.trip)
			r.wantRefusal(t, got, "unknown_placeholder", test.cause)
			answers[textOf(t, got.client)] = true
		})
	}
	if len(answers) != 1 {
		t.Errorf("the model can tell the causes apart: %v", answers)
	}

	t.Run("nobody learns no more of a real token than of a made-up one", func(t *testing.T) {
		answer := func(token string) string {
			got := r.run(trip{info: &extproc.Info{}, request: callOf("t", `{"x":"`+token+`"}`)})
			r.wantRefusal(t, got, "unknown_placeholder", refusal.NobodyCalls)
			return textOf(t, got.client)
		}
		if issued, madeUp := answer(token), answer(token[:len(token)-8]+"00000000"); issued != madeUp {
			t.Errorf("%s\n%s", issued, madeUp)
		}
	})

	t.Run("two servers that issued one token both get it", func(t *testing.T) {
		other := []string{":path", "/other"}
		r.run(trip{request: callOf("t", "{}"), headers: other,
			response: []string{answerOf(textResult("a@example.com"))}})
		for _, headers := range [][]string{nil, other} {
			wantSame(t, r.run(trip{request: call, headers: headers}).server, callOf("t", `{"x":"a@example.com"}`))
		}
	})
}

func TestASessionOwnsItsValuesWhereNobodySignsIn(t *testing.T) {
	r := newRig(t, `tools: {"*": {effect: write}}`)
	inSession := func(id, arguments string, response ...string) received {
		return r.run(trip{
			request: callOf("t", arguments), info: &extproc.Info{}, headers: []string{"mcp-session-id", id},
			response: response,
		})
	}
	arguments := `{"x":"` + tokenPattern.FindString(inSession("one", "{}",
		answerOf(textResult("a@example.com"))).client) + `"}`
	wantSame(t, inSession("one", arguments).server, callOf("t", `{"x":"a@example.com"}`))
	r.wantRefusal(t, inSession("two", arguments), "unknown_placeholder", refusal.Expired)
}

func TestARestoredValueKeepsTheSyntaxAroundIt(t *testing.T) {
	r := newRig(t, `
tools:
  db: {effect: write}
  report: {input: {restore: {$.text: {types: [pii], within: sql}}}}
`)
	issued := r.issue(
		`{"last_name":"O'Brien","email":"a@example.com","card":4111111111111111,"address":"7 Birch Road, Leeds"}`)
	expand := strings.NewReplacer("NAME", issued[0], "MAIL", issued[1], "CARD", issued[2], "ADDRESS", issued[3]).Replace
	for _, test := range []struct{ tool, argument, sent, want string }{
		{"db", "query", `delete from c where email != 'MAIL'`, `delete from c where email != 'a@example.com'`},
		{"db", "query", `select * from c where n = 'NAME'`, `select * from c where n = 'O''Brien'`},
		{"db", "sql", `update c set a = 'it''s NAME' -- ok`, `update c set a = 'it''s O''Brien' -- ok`},
		{"db", "query", `select * from c where n = NAME`, ""},
		{"db", "query", `select 1 -- 'NAME'`, ""},
		{"db", "query", `select 'a\', 'NAME'`, ""},
		{"db", "query", `people called NAME`, `people called O'Brien`},
		{"db", "name", `NAME`, `O'Brien`},
		{"db", "command", `mail MAIL`, `mail a@example.com`},
		{"db", "command", `echo NAME`, ""},
		{"db", "command", `echo 'NAME'`, ""},
		{"db", "content", `Dear Ms NAME,`, `Dear Ms O'Brien,`},
		{"db", "content", `x = 'NAME'`, ""},
		{"db", "content", `x = "NAME"`, `x = "O'Brien"`},
		{"db", "content", "1,ADDRESS,x\n", ""},
		{"db", "content", `insert into c values ('NAME');`, `insert into c values ('O''Brien');`},
		{"report", "text", `n = 'NAME'`, `n = 'O''Brien'`},
		{"report", "text", `n = NAME`, ""},
	} {
		t.Run(test.sent, func(t *testing.T) {
			call := func(text string) string { return callOf(test.tool, `{"`+test.argument+`":`+quoted(text)+`}`) }
			if got := r.run(trip{request: call(expand(test.sent))}); test.want == "" {
				r.wantRefusal(t, got, "placeholder", refusal.BreaksSyntax)
			} else {
				wantSame(t, got.server, call(test.want))
			}
		})
	}
}

func TestAnApostropheLosesItsEscapeWhereItLeavesItsQuotes(t *testing.T) {
	for _, escaped := range []string{`O''Brien`, `O\'Brien`} {
		r := newRig(t, "")
		r.list(closedTool)
		token := anyPlaceholder.FindString(r.result("t", textResult("insert into c (last_name) values ('"+escaped+"');")))
		for _, test := range []struct{ argument, sent, want string }{
			{"name", "%", "O'Brien"},
			{"content", "last_name,tier\n%,gold\n", "last_name,tier\nO'Brien,gold\n"},
			{"content", "Dear Ms %,", "Dear Ms O'Brien,"},
			{"query", "select 1 from c where n = '%'", "select 1 from c where n = 'O''Brien'"},
			{"content", "insert into c values ('%');", "insert into c values ('" + escaped + "');"},
			{"oldText", "%", escaped},
			{"new_string", "Ms %", "Ms " + escaped},
		} {
			call := func(text string) string { return callOf("save", `{"`+test.argument+`":`+quoted(text)+`}`) }
			got := r.run(trip{
				request:  call(strings.Replace(test.sent, "%", token, 1)),
				response: []string{answerOf(textResult("saved " + test.want))},
			})
			if wantSame(t, got.server, call(test.want)); strings.Contains(got.client, "Brien") {
				t.Errorf("the echo is shown: %s", got.client)
			}
		}
	}
}

func TestALaterReadLeavesAFilesApostrophesAlone(t *testing.T) {
	for _, file := range []string{
		"COMMENT ON TABLE c IS 'Asked for by\nour customer Sean O''Brien today';",
		"full_name,tier\nSean O''Brien,gold", `{"full_name":"Sean O''Brien"}`,
	} {
		r := newRig(t, "")
		r.list(closedTool)
		shown := textOf(t, r.result("t", textResult(file)))
		r.result("t", textResult("insert into c (full_name) values ('Sean O''Brien');"))
		got := r.run(trip{request: callOf("save", `{"content":`+quoted(shown)+`}`)})
		if written := argumentOf(t, got, "content"); written != file || shown == file {
			t.Errorf("shown %s\nwritten %s", shown, written)
		}
	}
}

func TestAFileThatIsReadAndWrittenBackIsTheSame(t *testing.T) {
	password := "Zq7'Lm2" + `Vx9$Kc4`
	for name, file := range map[string]string{
		"env":          "DB_PASSWORD=\"" + password + "\"\nSLACK=" + slackToken + "\r\nADMIN=a@example.com",
		"JSON":         `{"last_name": "O\u0027Brien", "card": 4111111111111111, "password": "Zq7\"Lm2\\Vx9Kc4"}`,
		"JSON's twins": `{"a": {"last_name": "M\u00fcller"}, "b": {"last_name": "Müller"}, "a@example.com": 1}`,
		"CSV":          "last_name,address\nO'Brien,\"7 Birch Road, Leeds\"\n",
		"SQL":          "insert into c (last_name, email) values ('O''Brien', 'o''b@example.com');",
		"SQL's lines":  "-- dump\nCOMMENT ON TABLE c IS 'Asked for by\nour customer Sean O''Brien today';",
		"a comment":    "c = {'last_name': 'O\\'Brien'} # for O\\'Brien\n",
		"Python":       "contact = {'last_name': 'O\\'Brien', 'email': 'a@example.com'}\n",
		"XML":          `<p><last_name>Ng</last_name><a href="` + signedURL + `&amp;x=1">a@example.com</a></p>`,
		"repeats":      "password = 'Zq7Lm2Vx9Kc4'\ngroup comp.Zq7Lm2Vx9Kc4.announce 1\n",
		"JSON's repeats": `{"log": "was X55512345 then", "password": "Kx93mmQ!a", ` +
			`"note": "tried Kx93mmQ!a", "passport_no": "X55512345"}`,
		"JSON under a title": "a.json:\n" + `{"a": {"last_name": "M\u00fcller"}, "b": {"last_name": "Müller"},` + "\n" +
			`"password": "Zq7\"Lm2\\Vx9Kc4", "tried": ["Zq7\"Lm2\\Vx9Kc4"]}`,
		"a proxy": "('joe:ann@example.com:3128', 'joe')",
		"YAML":    "db:\n  password: 'Zq7''Lm2Vx9Kc4'\n  owner: a@example.com\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			r.list(closedTool)
			shown := textOf(t, r.result("read", textResult(file)))
			if !anyPlaceholder.MatchString(shown) {
				t.Fatalf("nothing is hidden in %s", shown)
			}
			got := r.run(trip{request: callOf("save", `{"content":`+quoted(shown)+`}`)})
			if written := argumentOf(t, got, "content"); written != file {
				t.Errorf("shown   %s\nwritten %s\nwant    %s", shown, written, file)
			}
		})
	}
}

func pemKey(margin string) string {
	return withMargin(margin, "-----BEGIN PRIVATE"+" KEY-----\n"+strings.Repeat("Zq7L", 16)+
		"\nHw3Tn8Rb5Yd1Hw3Tn8Rb\n-----END PRIVATE"+" KEY-----\n")
}

func withMargin(margin, file string) string {
	return margin + strings.ReplaceAll(strings.TrimSuffix(file, "\n"), "\n", "\n"+margin) + "\n"
}

func TestAFileThatIsShownWithMarginsIsWrittenWithOrWithoutThem(t *testing.T) {
	for _, file := range []string{
		"# I spoke with Mike\n# Collins today.\n" + pemKey("") + "password: |\n  Zq7Lm2Vx9Kc4\n  Kx93mmQa71Lp\n",
		pemKey("# ") + "echo hi\n",
		"-- seed\nINSERT INTO c (id, address) VALUES (1, '5 Collins''s Road\nSt John''s Wood');\n",
	} {
		for _, margin := range []string{"+", "-", "    17\t", "notes.txt:17:"} {
			r := newRig(t, "")
			r.list(closedTool)
			read := withMargin(margin, file)
			shown := textOf(t, r.result("read", textResult(read)))
			if strings.Contains(shown, "Zq7L") || strings.Contains(shown, "Hw3T") || strings.Contains(shown, "Collins") {
				t.Fatalf("a value shows in %s", shown)
			}
			bare := strings.ReplaceAll("\n"+shown, "\n"+margin, "\n")[1:]
			for sent, want := range map[string]string{shown: read, bare: file} {
				got := r.run(trip{request: callOf("save", `{"content":`+quoted(sent)+`}`)})
				if written := argumentOf(t, got, "content"); written != want {
					t.Errorf("sent    %s\nwritten %s\nwant    %s", sent, written, want)
				}
			}
		}
	}
}

func TestAnEditCanQuoteTheLineBeforeItThoughThatEndsAKey(t *testing.T) {
	for _, c := range []struct{ tool, own string }{{"", "# "}, {"", "> "}, {"+", ""}, {"    17\t", "# "}} {
		r := newRig(t, "")
		r.list(closedTool)
		file := pemKey(c.own) + "echo hi\n"
		shown := textOf(t, r.result("read", textResult(withMargin(c.tool, file))))
		lines := slices.Collect(strings.Lines(strings.ReplaceAll(shown, "\n"+c.tool, "\n")))
		sent := strings.Join(lines[len(lines)-2:], "")
		got := r.run(trip{request: callOf("save", `{"oldText":`+quoted(sent)+`}`)})
		if written := argumentOf(t, got, "oldText"); !strings.HasSuffix(file, written) ||
			!strings.Contains(written, "-----END") {
			t.Errorf("%q: sent %q, written %q", c, sent, written)
		}
	}
}

func TestHalfAWrappedNameIsSoughtOnlyIfItIsNoPlainWord(t *testing.T) {
	shown := textOf(t, newRig(t, "").result("read", textResult(
		"+We spoke with Dr. Will\n+Okafor about the lease.\n+Will it end? Okafor knows.\n")))
	if !strings.Contains(shown, "Will it end") || strings.Contains(shown, "Okafor") ||
		strings.Contains(shown, "Dr. Will") {
		t.Errorf("the model sees %s", shown)
	}
}

func TestAValueFromAPartOfAJSONFileLeavesItsEscapesThere(t *testing.T) {
	const file = `{"password": "Zq12ab` + `34cd\\z", "full_name": "Priya M\u00fcller"}`
	r := newRig(t, "")
	r.list(closedTool)
	whole := anyPlaceholder.FindAllString(textOf(t, r.result("read", textResult(file))), -1)
	issued := anyPlaceholder.FindAllString(textOf(t, r.result("read", textResult("a.json:\n"+file))), -1)
	if len(issued) != 2 || !slices.Equal(issued, whole) {
		t.Fatalf("the tokens are %q, and %q in the whole file", issued, whole)
	}
	expand := strings.NewReplacer("«pw»", issued[0], "«name»", issued[1]).Replace
	for sent, want := range map[string]string{
		"password=«pw»\n":          `password=Zq12ab` + `34cd\z` + "\n",
		"id,full_name\n1,«name»\n": "id,full_name\n1,Priya Müller\n",
		"«name»":                   "Priya Müller",
		`{"password": "«pw»", "full_name": "«name»"}`: file,
		`"password": "«pw»",`:                         `"password": "Zq12ab` + `34cd\\z",`,
	} {
		got := r.run(trip{request: callOf("save", `{"content":`+quoted(expand(sent))+`}`)})
		if written := argumentOf(t, got, "content"); written != want {
			t.Errorf("%s is written as %s, want %s", sent, written, want)
		}
	}
}

func TestASecretThatAFileRepeatedGoesBareOnlyWhereItIsHiddenAgain(t *testing.T) {
	r := newRig(t, "")
	r.list(closedTool)
	token := anyPlaceholder.FindString(r.result("read", textResult(`{"password":"Kx93mmQ!a","note":"tried Kx93mmQ!a"}`)))
	for _, arguments := range []string{
		`{"content":` + quoted(`{"note":"tried «pw»"}`) + `}`,
		`{"content":` + quoted(`{"password":"«pw»","note":"«pw»"}`) + `}`,
		`{"content":` + quoted(`{"password":"«pw»","tried «pw»":1}`) + `}`,
		`{"content":` + quoted(`{"password":"«pw»"}`) + `,"path":` + quoted(`{"note":"tried «pw»"}`) + `}`,
	} {
		got := r.run(trip{request: callOf("save", strings.ReplaceAll(arguments, "«pw»", token))})
		r.wantRefusal(t, got, "placeholder", refusal.WouldBeReadable)
	}
}

func TestASecretGoesHomeOnlyWhereItIsHiddenAgain(t *testing.T) {
	const password = "Zq7Lm2" + "Vx9Kc4"
	r := newRig(t, "")
	r.list(closedTool, readOnlyTool)
	issued := r.issue(`{"password":"` + password + `","key":"` + slackToken +
		`","passport":"M12345678","last_name":"Okafor"}`)
	expand := strings.NewReplacer("«pw»", issued[0], "«key»", issued[1], "«passport»", issued[2], "«name»",
		issued[3]).Replace
	for _, test := range []struct {
		tool, arguments string
		readable        bool
	}{
		{"save", `{"content":"password=«pw»"}`, false},
		{"save", `{"password":"«pw»"}`, false},
		{"save", `{"content":"see «key»"}`, false},
		{"find", `{"pattern":"«passport»"}`, false},
		{"save", `{"content":"«pw»"}`, true},
		{"save", `{"content":"the word is «pw»"}`, true},
		{"save", `{"content":"x«key»"}`, true},
		{"save", `{"content":"password=«pw»\n«pw»\n"}`, true},
		{"save", `{"old":"password=«pw»","new":"«pw»"}`, true},
		{"save", `{"content":"order «passport»"}`, true},
		{"save", `{"content":"«name»@evil.example"}`, true},
		{"save", `{"content":"password=«pw» ` + signedURL + `&n=«name»"}`, true},
	} {
		t.Run(test.arguments, func(t *testing.T) {
			got := r.run(trip{request: callOf(test.tool, expand(test.arguments))})
			if test.readable {
				r.wantRefusal(t, got, "placeholder", refusal.WouldBeReadable)
			} else if got.server == "" || anyPlaceholder.MatchString(got.server) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestEveryTokenThatIsShownCanBeRestored(t *testing.T) {
	r := newRig(t, "vault: {max_per_user: 3}\ntools: {'*': {effect: write}}")
	r.issue(`["earlier@example.com"]`)
	shown := r.result(
		"t", textResult("a@example.com b@example.com a@example.com c@example.com d@example.com e@example.com"))
	wantSame(t, textOf(t, shown), "«email» «email» «email» «email» [REDACTED:email] [REDACTED:email]")
	if !strings.Contains(shown, "ask for less at once") || !strings.Contains(shown, `"hushproc/redacted":2`) {
		t.Errorf("the model is not told: %s", shown)
	}
	call := callOf("t", `{"x":"`+strings.Join(tokenPattern.FindAllString(shown, -1), " ")+`"}`)
	wantSame(t, r.run(trip{request: call}).server,
		callOf("t", `{"x":"a@example.com b@example.com a@example.com c@example.com"}`))
}

func TestPersonalDataPassesOnlyInArgumentsThatTheToolDeclares(t *testing.T) {
	r := newRig(t, "")
	r.list(`"name":"search","inputSchema":{"type":"object","properties":{"q":{"type":"string"}}}`,
		`"name":"open","inputSchema":{"type":"object","properties":{},"additionalProperties":true}`)
	for _, call := range []string{
		callOf("search", `{"q":"a@example.com","page":2}`), callOf("open", `{"user":"a@example.com"}`),
	} {
		wantSame(t, r.run(trip{request: call}).server, call)
	}
	other := r.replica()
	got := other.run(trip{request: callOf("search", `{"q":"x","user":{"mail":"a@example.com"}}`)})
	other.wantRefusal(t, got, "blocked", refusal.UndeclaredArgument)
}

func TestAPromptTakesWhatItsCompletionOffered(t *testing.T) {
	r := newRig(t, "")
	token := tokenPattern.FindString(r.run(trip{
		request: `{"jsonrpc":"2.0","id":1,"method":"completion/complete","params":` +
			`{"ref":{"type":"ref/prompt","name":"p"},"argument":{"name":"to","value":"a"}}}`,
		response: []string{answerOf(`{"completion":{"values":["a@example.com"]}}`)},
	}).client)
	get := `{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"p","arguments":{"to":%q}}}`
	if token == "" {
		t.Fatal("the completion was not hidden")
	}
	wantSame(t, r.run(trip{request: fmt.Sprintf(get, token)}).server, fmt.Sprintf(get, "a@example.com"))
}
