// Package docs tests the manual: its commands run, its policies load and its
// links lead somewhere. Package deploy runs the pages on deployment.
package docs
