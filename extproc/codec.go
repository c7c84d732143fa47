package extproc

import (
	"fmt"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec is gRPC's protobuf codec with two changes. It decodes a [message] in
// place, and its pool has a size for every power of two, where gRPC's own
// would take and clear 1 MiB for anything over 32 KiB.
type codec struct{ pool mem.BufferPool }

func newCodec() (codec, error) {
	pool, err := mem.NewBinaryTieredBufferPool(8, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20)
	return codec{pool}, err
}

func (codec) Name() string { return "proto" }

func (c codec) Marshal(value any) (mem.BufferSlice, error) {
	out, ok := value.(proto.Message)
	if !ok {
		return nil, fmt.Errorf("cannot encode a %T", value)
	}
	size, options := proto.Size(out), proto.MarshalOptions{UseCachedSize: true}
	if mem.IsBelowBufferPoolingThreshold(size) {
		wire, err := options.Marshal(out)
		return mem.BufferSlice{mem.SliceBuffer(wire)}, err
	}
	wire := c.pool.Get(size)
	_, err := options.MarshalAppend((*wire)[:0], out)
	return mem.BufferSlice{mem.NewBuffer(wire, c.pool)}, err
}

func (c codec) Unmarshal(data mem.BufferSlice, value any) error {
	switch in := value.(type) {
	case *message:
		in.buffer = data.MaterializeToBuffer(c.pool)
		return in.decode(in.buffer.ReadOnlyData())
	case proto.Message:
		return proto.Unmarshal(data.Materialize(), in)
	}
	return fmt.Errorf("cannot decode a %T", value)
}
