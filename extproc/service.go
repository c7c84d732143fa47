package extproc

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	extprocv3 "github.com/envoyproxy/go-control-plane/envoy/service/ext_proc/v3"
	"golang.org/x/time/rate"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/hushproc/hushproc/internal/cores"
)

var errUnfinished = status.Error(codes.Aborted, "hushproc: the exchange did not finish")

// service is the gRPC service: one stream for each HTTP exchange.
type service struct {
	processor Processor
	log       *slog.Logger

	open, panics atomic.Int64

	complaints sync.Map // a *rate.Sometimes for each advice
}

// Process never ends a stream with OK before Envoy has ended its own side,
// because Envoy would then let the rest of the exchange pass unread.
func (v *service) Process(stream extprocv3.ExternalProcessor_ProcessServer) error {
	v.open.Add(1)
	defer v.open.Add(-1)
	s := &session{service: v, stream: stream}
	defer s.finish()
	for in := (&message{preamble: new(extprocv3.ProcessingRequest)}); ; *in = (message{}) {
		err := stream.RecvMsg(in)
		switch {
		case errors.Is(err, io.EOF) && s.complete():
			return nil
		case errors.Is(err, io.EOF):
			return errUnfinished
		case err != nil:
			return err
		}
		if err := s.take(in); err != nil {
			return err
		}
		// An observing Envoy depends on nothing, and would keep the stream for 5 s more.
		if in.observing && in.end && in.direction == Response {
			return nil
		}
	}
}

// complain logs a mistake in Envoy's configuration, which every exchange
// repeats, once a minute. advice is one of a few fixed texts.
func (v *service) complain(advice string, info Info) {
	throttle, _ := v.complaints.LoadOrStore(advice, &rate.Sometimes{Interval: time.Minute})
	throttle.(*rate.Sometimes).Do(func() { v.log.Error(advice, "route", info.Route, "server", info.Server) })
}

// logPanic leaves out the panic's value and the calls' arguments, which may hold what is being guarded.
func (v *service) logPanic(value any) {
	v.panics.Add(1)
	caught := cores.Recovered(value)
	cause := fmt.Sprintf("a value of type %T", caught.Value)
	if err, ok := caught.Value.(runtime.Error); ok {
		cause = err.Error()
	}
	var calls strings.Builder
	frames := runtime.CallersFrames(caught.Callers)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&calls, "%s:%d ", frame.Function, frame.Line)
	}
	v.log.Error("a panic failed one exchange", "cause", cause, "stack", calls.String())
}
