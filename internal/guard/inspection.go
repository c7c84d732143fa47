package guard

import (
	"sync"
	"time"

	"github.com/hushproc/hushproc/detectors"
	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/links"
	"github.com/hushproc/hushproc/internal/policy"
)

// An inspection is the work on one message.
type inspection struct {
	*workspace
	x     *exchange
	call  *call
	tool  *policy.Tool
	side  *policy.Side
	began time.Time

	output bool
	// dry says that it decides and audits, but changes and stores nothing.
	dry bool
	// unanswerable says that a refusal would reach nobody or lose too much,
	// so that what would be blocked is redacted.
	unanswerable bool
	// errorMessage is that of a JSON-RPC error.
	errorMessage jsonedit.Value
	// failed says that the message reports an error.
	failed bool
	// lost says that the message's call is unknown, so that no path is allowed.
	lost      bool
	injection policy.Injection

	// fault is the first reason to refuse the message.
	fault *fault
	// blocked is the first finding that blocks it, which yields to other reasons.
	blocked     *detectors.TypeInfo
	blockedLine int
	// elicitation, if set, asks the client to open the confirmation page.
	elicitation string

	// flagged says that a result holds instruction-like text.
	flagged bool
	// personal says that it holds a placeholder which is this user's alone.
	personal bool
	// renamed says that a member's name was restored or hidden.
	renamed               bool
	blocks, droppedBlocks int
	// shielded says that something was found in the shielded part of a URI.
	shielded bool
	// pins counts references to values that must outlive the walk.
	pins int

	echoes       *echoSet
	placeholders []placeholderUse
	references   []reference
	kept         keptItems
	blobs        []blob
	charges      []approval.Charge
}

// A workspace is the memory of an inspection that is worth reusing.
type workspace struct {
	detector  *detectors.Detector
	scanner   *detectors.Scanner
	ring      *keyring.Ring
	tokenizer *keyring.Tokenizer

	cursor  jsonedit.Cursor
	repeats detectors.Repeats
	event   audit.Event
	// claims are the parts of the current string that are already dealt with.
	claims  []span
	scratch []byte
	prose   proseLog
	// harmless holds for this detector only.
	harmless harmlessNames
}

// A span is a range of a string.
type span struct{ start, end int }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (x *exchange) takeWorkspace() *workspace {
	w := workspaces.Get().(*workspace)
	if w.detector != x.policy.Detector {
		w.detector, w.scanner = x.policy.Detector, x.policy.Detector.NewScanner()
		clear(w.harmless[:])
	}
	if w.ring != x.ring {
		w.ring, w.tokenizer = x.ring, x.ring.Tokenizer()
	}
	return w
}

func (x *exchange) inspect(direction audit.Direction, c *call, size int) *inspection {
	tool := x.rulesFor(c)
	in := &inspection{
		workspace: x.takeWorkspace(), x: x, call: c, tool: tool, side: &tool.Input, began: time.Now(),
		output: direction == audit.Output, dry: x.dry || tool.Mode == policy.Shadow && x.explaining == nil, injection: tool.Injection,
	}
	if in.output {
		in.side, in.echoes = &tool.Output, c.echoes()
	}
	in.beginEvent(direction, size)
	return in
}

func (in *inspection) close() {
	for _, b := range in.blobs {
		b.doc.Release()
	}
	in.cursor.Reset()
	in.repeats.Reset()
	in.prose.reset()
	workspaces.Put(in.workspace)
}

// refuse keeps the first reason. line is that of the deciding rule, or 0.
func (in *inspection) refuse(cause *fault, line int) {
	if in.fault == nil {
		in.fault = cause
		if in.x.explaining != nil {
			in.x.explaining.Line = line
		}
	}
}

// isClean reports whether text that cannot be edited has nothing to hide.
func (x *exchange) isClean(text []byte) bool {
	w := x.takeWorkspace()
	defer workspaces.Put(w)
	return w.isClean(text, x.policy)
}

func (w *workspace) isClean(text []byte, p *policy.Policy) bool {
	return len(w.scanner.Scan(text, nil)) == 0 && len(links.Find(nil, text, p.Links.MaxLength)) == 0 && !holdsCanary(text)
}
