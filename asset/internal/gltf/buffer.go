package gltf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sinew/sinew/asset/internal/meshopt"
)

// readBuffers fetches every buffer. Chunk is a GLB's own.
func (r *reader) readBuffers(chunk []byte) error {
	r.source.Buffers = make([][]byte, len(r.doc.Buffers))
	for i, b := range r.doc.Buffers {
		var err error
		switch {
		case b.Extensions.EXT.Fallback || b.Extensions.KHR.Fallback:
		case b.URI != "":
			r.source.Buffers[i], err = r.ReadURI(b.URI)
		case i == 0:
			r.source.Buffers[i] = chunk
		}
		if err != nil {
			return fmt.Errorf("buffer %d: %w", i, err)
		}
	}
	return nil
}

// A view is a buffer view's bytes, decompressed.
type view struct {
	data   []byte
	stride int // Or 0, where elements lie side by side.
}

func (r *reader) view(at ref) (data []byte, stride int, err error) {
	v, err := once(r.views, r.doc.BufferViews, at, "buffer view", r.readView)
	if err != nil {
		return nil, 0, err
	}
	return v.data, v.stride, nil
}

func (r *reader) readView(_ int, source *bufferView) (v *view, err error) {
	v = &view{stride: int(source.ByteStride)}
	if compressed := cmp.Or(source.Extensions.KHR, source.Extensions.EXT); compressed != nil {
		v.data, err = r.decompress(compressed)
	} else {
		v.data, err = r.bytes(source.span)
	}
	return v, err
}

func (r *reader) decompress(source *meshoptView) ([]byte, error) {
	stream, err := r.bytes(source.span)
	if err != nil {
		return nil, err
	}
	count, stride := int(source.Count), int(source.ByteStride)
	if err := r.Reserve(count, stride); err != nil {
		return nil, err
	}
	data := make([]byte, count*stride)
	return data, meshopt.Decode(data, count, stride, stream, source.Mode, source.Filter)
}

func (r *reader) bytes(s span) ([]byte, error) {
	data, err := item(r.source.Buffers, s.Buffer, "buffer")
	if err != nil {
		return nil, err
	}
	switch end := int64(s.ByteOffset) + int64(s.ByteLength); {
	case *data == nil:
		return nil, errors.New("its buffer has no data: the file is cut short, or the buffer lacks a URI")
	case end > int64(len(*data)):
		return nil, fmt.Errorf("it ends at byte %d, but buffer %d has %d; its file may be cut short", end, s.Buffer.index(), len(*data))
	default:
		return (*data)[s.ByteOffset:end:end], nil
	}
}
