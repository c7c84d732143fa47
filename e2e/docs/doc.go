// Package docs tests the manual: its commands run, its policies load and its
// links lead somewhere.
package docs
