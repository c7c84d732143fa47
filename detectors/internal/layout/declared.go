package layout

import (
	"github.com/hushproc/hushproc/detectors/internal/ascii"
	"github.com/hushproc/hushproc/detectors/internal/field"
	"github.com/hushproc/hushproc/detectors/internal/finding"
	"github.com/hushproc/hushproc/detectors/internal/rule"
)

// A record can declare a value secret, whatever its name and its look.

var declaredSecretName = []byte("secure string")

// declaredSecret returns the meaning of such a value. It has no labels when the secrets pack is off.
func (s surroundings) declaredSecret() field.Meaning {
	return s.names.LookUp(declaredSecretName).Meaning
}

// secretsIn returns the meaning of a name in the plural, such as "passwords", if that is a secret's.
func (s surroundings) secretsIn(name []byte) *field.Meaning {
	if ascii.ToLower(ascii.ByteAt(name, len(name)-1)) != 's' {
		return nil
	}
	if f := &s.names.LookUp(name).Meaning; f.Labels != nil && f.Labels[0].Info.Kind == finding.Secret {
		return f
	}
	return nil
}

// isListed reports whether the value's record is an element of a list.
func (s surroundings) isListed() bool {
	p, knows := s.place.(listedPlace)
	return knows && p.IsListed()
}

// A listedPlace can tell whether the record that holds its field is an element of a list.
type listedPlace interface{ IsListed() bool }

var affirmatives = ascii.NewWordSet(`true yes y t 1 on`)

// flagsSecret recognises "is_secret": true and "type": "sensitive" beside a field named "value".
func (s surroundings) flagsSecret() bool {
	if name := s.place.Name(0); !ascii.HasAt(name, 0, "val") && !ascii.HasAt(name, len(name)-len("value"), "value") &&
		string(name) != "text" {
		return false
	}
	for i := range maxMembers {
		name, text, ok := s.place.Member(0, i)
		if !ok {
			break
		}
		hints := s.names.LookUp(name).Meaning.Hints
		if hints&rule.SecretFlag != 0 && affirmatives.Has(text) {
			return true
		}
		isType := ascii.HasAt(name, len(name)-len("type"), "type") || string(name) == "kind" ||
			string(name) == "visibility"
		if isType && s.names.LookUp(text).Meaning.Hints&rule.SecretFlag != 0 {
			return true
		}
	}
	return false
}

// isSecretData recognises the fields in which a Kubernetes Secret keeps its values.
func isSecretData(name []byte) bool {
	return string(name) == "data" || string(name) == "stringData" || string(name) == "string_data"
}

// isInKubernetesSecret looks at the record that holds the data. An item of a list has no kind, but has a type.
func (s surroundings) isInKubernetesSecret() bool {
	for i := range maxMembers {
		name, text, ok := s.place.Member(1, i)
		switch {
		case !ok:
			return false
		case string(name) == "kind" && string(text) == "Secret":
			return true
		case string(name) == "type" && isSecretType(text):
			return true
		}
	}
	return false
}

func isSecretType(name []byte) bool {
	return string(name) == "Opaque" || ascii.HasAt(name, 0, "kubernetes.io/") ||
		ascii.HasAt(name, 0, "bootstrap.kubernetes.io/") ||
		ascii.HasAt(name, 0, "helm.sh/release")
}

// isInVaultSecret recognises the answer of Vault's key-value store, which has its values under data.data.
func (s surroundings) isInVaultSecret() bool {
	for i := 0; i < maxMembers && string(s.place.Name(2)) == "data"; i++ {
		if name, _, ok := s.place.Member(2, i); !ok || string(name) == "lease_duration" {
			return ok
		}
	}
	return false
}
