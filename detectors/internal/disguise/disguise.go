// Package disguise finds values behind odd characters and encodings, by scanning their plain form.
package disguise

import "github.com/hushproc/hushproc/detectors/internal/finding"

// A Rescan scans text that has been folded or decoded, and returns a list that is valid until the next call.
// It finds nothing at the greatest depth.
// whole says that the text stands for all of the original, whose place is therefore its own.
type Rescan func(text []byte, whole bool) *finding.List
