package ssh

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"maps"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"srmlab/ui/internal/action"
)

func newKey() (line, fingerprint, private string) {
	_, key, _ := ed25519.GenerateKey(nil)
	signer, _ := gossh.NewSignerFromKey(key)
	block, _ := gossh.MarshalPrivateKey(key, "")
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(signer.PublicKey()))), gossh.FingerprintSHA256(signer.PublicKey()), string(pem.EncodeToMemory(block))
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	a, ofA, _ := newKey()
	b, ofB, _ := newKey()
	clean := fmt.Sprintf("%s Zoë at home\nrole=editor %s\n", a, b)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := map[string]guest{ofA: {"Zoë at home", action.Viewer}, ofB: {ofB, action.Editor}}
	for _, text := range []string{
		clean, wide, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\n\uFEFF"), "# guests\n\n \t" + strings.ReplaceAll(clean, "\n", " \n\n"), clean + clean,
		strings.Replace(clean, "role=editor ", "restrict,Role=\"Editor\"\t", 1),
	} {
		if got, err := readKeys("keys", []byte(text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAMistakeAmongTheKeysIsNamed(t *testing.T) {
	a, _, private := newKey()
	b, _, _ := newKey()
	for line, want := range map[string]string{
		private: "this is a private key", "---- BEGIN SSH2 PUBLIC KEY ----": "ssh-keygen -i", b[:40]: "no public key",
		b + " bob" + a: "two keys", b + " bob role=editor": "before the key", "role=owner " + b: "role=owner",
		"role=viewer,role=runner " + b: "one role", `from="10.0.0.1" ` + b: "does not honour", "role=runner " + a: "an earlier line",
	} {
		if _, err := readKeys("keys", []byte(a+"\r\n"+line)); err == nil || !strings.HasPrefix(err.Error(), "keys: line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", line, err, want)
		}
	}
}

func TestAnAddressIsOnLoopbackUnlessItNamesAHost(t *testing.T) {
	for given, want := range map[string]string{
		"": "127.0.0.1:2222", "0": "127.0.0.1:0", ":22": "127.0.0.1:22", "0.0.0.0": "0.0.0.0:2222", "localhost": "localhost:2222", "::1": "[::1]:2222", "[::]:7": "[::]:7",
	} {
		if got := onLoopback(given); got != want {
			t.Errorf("%q is %q, want %q", given, got, want)
		}
	}
}
