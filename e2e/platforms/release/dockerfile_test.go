package release

import (
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hushproc/hushproc/e2e/deploy"
	"github.com/hushproc/hushproc/e2e/stack"
)

func TestDockerfileSteps(t *testing.T) {
	// This stage holds the product's build too.
	root := build(t, deploy.ReadStage(t, "build-demo"))
	for _, program := range []string{"hushproc", "demo-servers", "demo-idp"} {
		wantStatic(t, filepath.Join(root, "src", "out", program))
	}

	image := deploy.ReadStage(t, "hushproc")
	// COPY --from=build SOURCE TARGET
	pod := deploy.NewPodWith(t, filepath.Join(root, image.Words("COPY")[1]))
	guard := pod.Container(slices.Concat(image.Words("ENV"), stack.Keys())...)
	guard.Start(slices.Concat(image.Command(t, "ENTRYPOINT"), image.Command(t, "CMD"))...)
	deploy.Must(t, guard.WaitReady(t.Context(), func() bool {
		_, err := guard.Exec(image.Command(t, "HEALTHCHECK")...)
		return err == nil
	}))
	wantGuarded(t, pod, deploy.Path(t, "."))
}

// build follows a stage in an empty folder, which it returns, with the local Go in place of the base image's.
func build(t *testing.T, stage deploy.Stage) string {
	root := t.TempDir()
	dir := root
	var variables []string
	arguments := map[string]string{"TARGETOS": runtime.GOOS, "TARGETARCH": runtime.GOARCH}
	for _, instruction := range stage {
		switch words := strings.Fields(instruction.Text); instruction.Name {
		case "ARG":
			for _, word := range words {
				if strings.Contains(word, "=") {
					variables = append(variables, word)
				}
			}
		case "ENV":
			variables = append(variables, strings.Fields(os.Expand(instruction.Text, func(name string) string { return arguments[name] }))...)
		case "WORKDIR":
			dir = filepath.Join(root, instruction.Text)
		case "COPY":
			for _, source := range words[:len(words)-1] {
				copyFromContext(t, source, filepath.Join(dir, words[len(words)-1]))
			}
		case "RUN":
			run(t, dir, variables, "sh", "-c", instruction.Text)
		default:
			t.Fatalf("this test cannot follow %s", instruction.Name)
		}
	}
	return root
}

// copyFromContext copies a file, or what a folder holds, into target, without what .dockerignore names.
func copyFromContext(t *testing.T, source, target string) {
	context, ignored := os.DirFS(deploy.Path(t, ".")), strings.Fields(deploy.Read(t, ".dockerignore"))
	deploy.Must(t, fs.WalkDir(context, source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		skip := slices.ContainsFunc(ignored, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
		if skip && entry.IsDir() {
			return fs.SkipDir
		}
		if skip || !entry.Type().IsRegular() {
			return nil
		}
		to := filepath.Join(target, strings.TrimPrefix(path, source+"/"))
		deploy.Must(t, os.MkdirAll(filepath.Dir(to), 0o750))
		return os.WriteFile(to, []byte(deploy.Read(t, path)), 0o600)
	}))
}

// The base images have no loader for a dynamic binary.
func wantStatic(t *testing.T, binary string) {
	t.Helper()
	wantBuiltFor(t, binary, thisTarget)
	if runtime.GOOS != "linux" {
		return
	}
	file, err := elf.Open(binary)
	deploy.Must(t, err)
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(program *elf.Prog) bool { return program.Type == elf.PT_INTERP }) {
		t.Errorf("%s is linked dynamically", binary)
	}
}
