package gltf

import (
	"errors"
	"fmt"
)

// readBuffers fetches every buffer. Chunk is a GLB's own.
func (r *reader) readBuffers(chunk []byte) error {
	r.source.Buffers = make([][]byte, len(r.doc.Buffers))
	for i, b := range r.doc.Buffers {
		var err error
		switch {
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

// view returns a buffer view's bytes, and its stride or 0.
func (r *reader) view(at ref) (data []byte, stride int, err error) {
	view, err := item(r.doc.BufferViews, at, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if data, err = r.bytes(view.span); err != nil {
		return nil, 0, fmt.Errorf("buffer view %d: %w", at.index(), err)
	}
	return data, int(view.ByteStride), nil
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
		return nil, fmt.Errorf("it ends at byte %d, but buffer %d has %d; its file may be cut short, or a Git LFS pointer",
			end, s.Buffer.index(), len(*data))
	default:
		return (*data)[s.ByteOffset:end:end], nil
	}
}
