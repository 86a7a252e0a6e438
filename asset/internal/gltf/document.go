package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/internal/jsonfile"
)

var errVersion1 = errors.New("this is glTF 1.0, and only version 2.0 is read; export it again, or convert it with gltf-pipeline")

// IsBinary reports whether a file is a GLB.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte("glTF")) }

// splitBinary returns a GLB's JSON and binary chunks.
func splitBinary(data []byte) (text, chunk []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	if len(data) < headerSize {
		return nil, nil, errors.New("the GLB is cut short inside its header")
	}
	switch version := binary.LittleEndian.Uint32(data[4:]); version {
	case 1:
		return nil, nil, errVersion1
	case 2:
	default:
		return nil, nil, fmt.Errorf("this is GLB version %d, and only version 2 is read", version)
	}
	// The chunks' lengths count, not the header's, which some exporters get wrong.
	for rest := data[headerSize:]; len(rest) >= chunkHeaderSize && chunk == nil; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeaderSize])
		rest = rest[chunkHeaderSize:]
		isText, isChunk := kind == "JSON" && text == nil, kind == "BIN\x00"
		if size > int64(len(rest)) {
			if isText || isChunk {
				return nil, nil, fmt.Errorf("the GLB is cut short: its %s chunk needs %d bytes, and %d are left", strings.TrimRight(kind, "\x00"), size, len(rest))
			}
			break
		}
		if isText {
			text = rest[:size]
		} else if isChunk {
			chunk = rest[:size:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB is cut short or damaged: it has no JSON chunk")
	}
	return text, chunk, nil
}

func (r *reader) parse() error {
	text := bytes.TrimRight(r.Text(r.source.JSON), "\x00 \t\r\n\x1a")
	r.source.JSON = text
	if err := r.measure(text); err != nil {
		return err
	}
	err := json.Unmarshal(text, &r.doc)
	if err := jsonfile.CheckSyntax(text, err); err != nil {
		return err
	}
	if err != nil {
		// glTF 1.0 has other types for nearly everything, so its version may not have been reached.
		var head struct{ Asset struct{ Version word } }
		if json.Unmarshal(text, &head) == nil && strings.HasPrefix(string(head.Asset.Version), "1") {
			return errVersion1
		}
		return describeMismatch(err)
	}
	_ = json.Unmarshal(r.doc.Extensions, &r.extensions) // Anything but an object has none.
	return r.checkVersion()
}

func describeMismatch(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	var path []string
	for part := range strings.SplitSeq(mismatch.Field, ".") {
		if part != "" && part != "location" && part != "span" && part != "textureInfo" { // Embedded types are no part of the file.
			path = append(path, strings.ToLower(part[:1])+part[1:])
		}
	}
	return fmt.Errorf("the JSON's %q must be %s, not %q", strings.Join(path, "."), jsonfile.Describe(mismatch.Type), mismatch.Value)
}

func (r *reader) checkVersion() error {
	stated, least := string(r.doc.Asset.Version), string(r.doc.Asset.MinVersion)
	switch major, _, _ := strings.Cut(stated, "."); {
	case stated == "" && len(r.doc.Nodes) == 0:
		return errors.New("this is JSON, but not glTF: it has no asset.version and no nodes")
	case stated == "":
		r.Warnf("the file gives no asset.version, and is read as glTF 2.0")
	case major == "1":
		return errVersion1
	case major != "2":
		return fmt.Errorf("this is glTF version %.20q, and only version 2.0 is read", stated)
	case least != "" && least != "2.0" && least != "2":
		return fmt.Errorf("the file needs glTF version %.20q, and only version 2.0 is read", least)
	}
	return nil
}

// measure holds the JSON to the limits before it is parsed, since two bytes of a list can become a whole struct.
func (r *reader) measure(text []byte) error {
	const entrySize = 192 // About that of the largest struct.
	var open []byte
	entries := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if open = append(open, text[i]); len(open) > r.Limits.NestingDepth {
				return intake.Within(len(open), r.Limits.NestingDepth, "levels of nesting", "NestingDepth")
			}
			entries++
		case '}', ']':
			open = open[:max(0, len(open)-1)]
		case ',':
			if len(open) > 0 && open[len(open)-1] == '[' {
				entries++
			}
		}
	}
	if err := r.Reserve(entries, entrySize); err != nil {
		return fmt.Errorf("the JSON: %w", err)
	}
	return nil
}
