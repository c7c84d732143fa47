package stack

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// Root returns the top folder of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "envoy.sh")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("run this inside a checkout of hushproc")
}

// EnvoyBinary returns the path of Envoy, which scripts/envoy.sh finds or installs.
var EnvoyBinary = sync.OnceValues(func() (string, error) {
	return runAlone("envoy", "scripts/envoy.sh")
})

// GuardBinary returns $HUSHPROC_BIN, or else builds bin/hushproc.
var GuardBinary = sync.OnceValues(func() (string, error) {
	if binary := os.Getenv("HUSHPROC_BIN"); binary != "" {
		return filepath.Abs(binary)
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(root, "bin", "hushproc")
	_, err = runAlone("build", "go", "build", "-o", binary, "./cmd/hushproc")
	return binary, err
})

// runAlone runs a command in the checkout, while other test binaries wait to do the same.
func runAlone(lockName, program string, arguments ...string) (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	tools := filepath.Join(root, ".tools")
	if err := os.MkdirAll(tools, 0o750); err != nil {
		return "", err
	}
	lock, err := os.Create(filepath.Join(tools, lockName+".lock"))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}

	var complaints bytes.Buffer
	command := exec.Command(program, arguments...)
	command.Dir, command.Stderr = root, &complaints
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, &complaints)
	}
	return strings.TrimSpace(string(output)), nil
}
