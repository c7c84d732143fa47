package inspect

import (
	"bytes"

	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
)

// A tool's own data holds files too: a repository's content, a mail's body, an attachment, a data: URL.

// How sure it is that a string holds a file.
type claim uint8

const (
	noFile claim = iota
	// maybeFile is base64 that could as well be a signature or a hash, which must stay.
	maybeFile
	declaredFile
)

// visitEncoded reports whether the string holds a file, and has been collected as one.
func (c *Collector) visitEncoded(v jsonedit.Value, text []byte, at *jsonedit.Place, s Scope) bool {
	f, said := fileIn(text, at)
	if said == noFile {
		return false
	}
	if said == declaredFile && c.options.Binary == policy.StripBinary {
		c.Unreadable(v, *at, s)
		return true
	}
	f.Value, f.IsMedia, f.isGuessed = v, IsMediaType(f.MediaType), said == maybeFile
	kind := c.visitFile(f, at, s)
	if kind == opaqueFile && said == declaredFile && c.options.Binary != policy.PassBinary {
		c.Unreadable(v, *at, s)
		return true
	}
	return kind == textFile
}

// fileIn tells what a string, its name and its neighbours say of it.
func fileIn(text []byte, at *jsonedit.Place) (File, claim) {
	const longestHeader = 160
	if bytes.HasPrefix(text, []byte("data:")) {
		const mark = ";base64,"
		if end := bytes.Index(text[:min(len(text), longestHeader)], []byte(mark)); end > 0 {
			return File{MediaType: text[len("data:"):end], header: end + len(mark)}, declaredFile
		}
	}
	if said, isTelling := claimOf(at.Name(0)); isTelling {
		return describedFile(text, at, said)
	}
	return File{}, noFile
}

// mayHoldFile is a quick test, which most strings fail.
func mayHoldFile(text []byte, at *jsonedit.Place) bool {
	_, isTelling := claimOf(at.Name(0))
	return isTelling || len(text) > len("data:") && string(text[:len("data:")]) == "data:"
}

// claimOf returns what a field's name says, if files are sent under such a name.
func claimOf(name []byte) (_ claim, isTelling bool) {
	switch string(name) {
	case "content", "contents", "data", "body", "text", "value", "payload", "blob", "bytes", "raw", "file",
		"file_content", "fileContent", "file_data", "fileData", "Content", "Data", "Body":
		return noFile, true
	case "contentBytes", "ContentBytes", "$content": // Microsoft's attachments
		return declaredFile, true
	}
	if len(name) < len("b64") || name[len(name)-1] != '4' && name[0] != 'b' {
		return noFile, false
	}
	return maybeFile, bytes.HasSuffix(name, []byte("64")) && bytes.Contains(bytes.ToLower(name), []byte("base64")) ||
		bytes.HasSuffix(name, []byte("b64")) || bytes.HasPrefix(name, []byte("base64"))
}

// describedFile reads the record around a string for its encoding and its media type.
func describedFile(text []byte, at *jsonedit.Place, said claim) (f File, _ claim) {
	// Words and a space may be valid base64 by chance.
	if head := text[:min(len(text), 56)]; len(text) == 0 || bytes.IndexByte(head, ' ') >= 0 {
		return f, noFile
	}
	const maxMembers = 40
	for i := range maxMembers {
		name, value, ok := at.Member(0, i)
		if !ok {
			break
		}
		switch string(name) {
		case "encoding", "Encoding", "content_encoding", "contentEncoding", "transfer_encoding", "transferEncoding",
			"payload_encoding", "Content-Transfer-Encoding", "format":
			if bytes.EqualFold(value, []byte("base64")) || bytes.EqualFold(value, []byte("base64url")) {
				said = declaredFile
			}
		case "isBase64Encoded", "base64Encoded", "is_base64", "isBase64", "base64":
			if string(value) == "true" {
				said = declaredFile
			}
		case "mimeType", "mime_type", "contentType", "content_type", "media_type", "mediaType":
			f.MediaType, said = bytes.Clone(value), max(said, maybeFile)
		case "size", "sizeEstimate", "attachmentId": // Gmail says no more of a body.
			said = max(said, maybeFile)
		}
	}
	// A short word, such as a cell's value, would pass for base64 of Latin letters.
	const shortestUndeclared = 24
	if said == maybeFile && len(text) < shortestUndeclared {
		return f, noFile
	}
	return f, said
}
