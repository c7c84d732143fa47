package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set in release builds, with -ldflags "-X main.version=v1.2.3".
var version string

type versionCmd struct{}

func (versionCmd) Run() error {
	fmt.Println("hushproc", buildVersion(), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
	return nil
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
