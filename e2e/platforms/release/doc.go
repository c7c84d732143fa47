// Package release tests each way to get the binary: an archive, a clone and the Dockerfile. Run `make dist-test`.
package release
