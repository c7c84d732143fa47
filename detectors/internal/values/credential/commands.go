package credential

import (
	"bytes"

	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/values/network"
)

// commandReach is how far before an option its command's name may stand.
const commandReach = 160

// isOptionOf reports whether the command that holds text[at] names one of the programs.
func isOptionOf(text []byte, at int, programs ...string) bool {
	command := text[max(0, at-commandReach):at]
	for _, program := range programs {
		// Searching backward is many times slower, and mostly in vain.
		if name := []byte(program); bytes.Contains(command, name) &&
			!endsCommand(command[bytes.LastIndex(command, name):]) {
			return true
		}
	}
	return false
}

func endsCommand(text []byte) bool {
	continued := bytes.Count(text, []byte("\\\n")) + bytes.Count(text, []byte("\\\r\n"))
	return bytes.ContainsAny(text, "|;&") || bytes.Count(text, []byte("\n")) > continued
}

// FindCurlPassword finds the password of curl -u user:password.
func FindCurlPassword(text []byte, at int) (start, end int, ok bool) {
	user := ascii.SkipUpTo(text, ascii.Skip(text, at+1, ascii.Letter|ascii.Dash)+1, ascii.Quote, 1)
	colon := ascii.SkipUpTo(text, user, ascii.Base64URL|ascii.Dot, network.MaxLocalPart)
	if ascii.ByteAt(text, colon) == '@' {
		colon = ascii.SkipUpTo(text, colon+1, ascii.AnyBase64|ascii.Dot, network.MaxLocalPart)
	}
	if ascii.ByteAt(text, colon) != ':' {
		return 0, 0, false
	}
	end = ReadSpokenPassword(text, colon+1)
	return colon + 1, end, end > 0 && isOptionOf(text, at, "curl")
}

// FindMySQLPassword finds the password of mysql -ppassword.
func FindMySQLPassword(text []byte, at int) (start, end int, ok bool) {
	start = ascii.SkipUpTo(text, at+len(" -p"), ascii.Quote, 1)
	end = ReadSpokenPassword(text, start)
	return start, end, end > 0 && text[at+2] == 'p' && isOptionOf(text, at, "mysql", "mariadb")
}

// passwordOptions lists the programs for which a one-letter option, and then a space, leads to a password.
var passwordOptions = map[byte][]string{
	'p': {"sshpass", "docker login", "podman login", "az login", "oc login", "registry login", "mongo"},
	'P': {"sqlcmd", "bcp ", "mosquitto_", "ipmitool"},
	'a': {"redis-cli", "valkey-cli"},
	'w': {"ldapsearch", "ldapadd", "ldapmodify"},
}

// FindOptionPassword finds the password of sshpass -p password and the like.
func FindOptionPassword(text []byte, at int) (start, end int, ok bool) {
	start = at + len(" -p ")
	if from, to, quoted := ascii.QuotedAt(text[:min(len(text), start+longestPassword)], start); quoted {
		start, end, ok = from, to, IsWholePassword(text[from:to])
	} else {
		end = ReadSpokenPassword(text, start)
		ok = end > 0
	}
	return start, end, ok && isOptionOf(text, at, passwordOptions[text[at+2]]...)
}
