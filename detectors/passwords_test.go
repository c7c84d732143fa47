package detectors

import (
	"math/rand/v2"
	"testing"
)

func TestGeneratedPasswordsAreNotTakenForCode(t *testing.T) {
	// Terraform's random_password draws from these.
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%&*()-_=+[]{}<>:?"
	const passwords, mostMissed = 5000, 100
	s, random, missed := allPacks().NewScanner(), rand.New(rand.NewPCG(1, 0)), 0
	for range passwords {
		password := make([]byte, 16)
		for i := range password {
			password[i] = alphabet[random.IntN(len(alphabet))]
		}
		if len(s.Scan([]byte(`password = "`+string(password)+`"`), nil)) == 0 {
			missed++
		}
	}
	if t.Logf("missed %d of %d", missed, passwords); missed > mostMissed {
		t.Fail()
	}
}
