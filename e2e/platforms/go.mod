module github.com/hushproc/hushproc/e2e/platforms

go 1.26.0
