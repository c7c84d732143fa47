package extproc

import (
	extprocv3 "github.com/envoyproxy/go-control-plane/envoy/service/ext_proc/v3"
	"google.golang.org/protobuf/types/known/structpb"
)

type phase uint8

const (
	unknownPhase phase = iota
	headersPhase
	bodyPhase
	trailersPhase
)

// A message is what a session needs of a ProcessingRequest.
type message struct {
	direction Direction
	phase     phase
	fields    []Field
	chunk     []byte
	// end is also set for trailers.
	end       bool
	observing bool

	// These count only in a stream's first message.
	config     *extprocv3.ProtocolConfiguration
	attributes *structpb.Struct
	verified   *structpb.Struct
}

func receive(stream extprocv3.ExternalProcessor_ProcessServer, in *message) error {
	request, err := stream.Recv()
	if err != nil {
		return err
	}
	in.observing, in.config = request.GetObservabilityMode(), request.GetProtocolConfig()
	in.attributes = request.GetAttributes()[attributeNamespace]
	in.verified = request.GetMetadataContext().GetFilterMetadata()[jwtNamespace]
	switch part := request.GetRequest().(type) {
	case *extprocv3.ProcessingRequest_RequestHeaders:
		in.setHeaders(Request, part.RequestHeaders)
	case *extprocv3.ProcessingRequest_ResponseHeaders:
		in.setHeaders(Response, part.ResponseHeaders)
	case *extprocv3.ProcessingRequest_RequestBody:
		in.direction, in.phase, in.chunk, in.end = Request, bodyPhase, part.RequestBody.GetBody(), part.RequestBody.GetEndOfStream()
	case *extprocv3.ProcessingRequest_ResponseBody:
		in.direction, in.phase, in.chunk, in.end = Response, bodyPhase, part.ResponseBody.GetBody(), part.ResponseBody.GetEndOfStream()
	case *extprocv3.ProcessingRequest_RequestTrailers:
		in.direction, in.phase, in.end = Request, trailersPhase, true
	case *extprocv3.ProcessingRequest_ResponseTrailers:
		in.direction, in.phase, in.end = Response, trailersPhase, true
	}
	return nil
}

func (in *message) setHeaders(direction Direction, headers *extprocv3.HttpHeaders) {
	in.direction, in.phase, in.end = direction, headersPhase, headers.GetEndOfStream()
	values := headers.GetHeaders().GetHeaders()
	in.fields = make([]Field, len(values))
	for i, header := range values {
		in.fields[i] = Field{header.GetKey(), string(header.GetRawValue())}
	}
}
