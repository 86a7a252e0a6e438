package textfile

import "testing"

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		name, data, want string
		guessed          bool
	}{
		{"UTF-8", "é€", "é€", false},
		{"UTF-8 with a mark", "\xEF\xBB\xBFé€", "é€", false},
		{"UTF-16 with a mark", "\xFF\xFEa\x00\xAC\x20\x3D\xD8\x00\xDE", "a€😀", false},
		{"big-endian UTF-16 with a mark", "\xFE\xFF\x00a\x20\xAC", "a€", false},
		{"UTF-16", "a\x00b\x00\xAC\x20", "ab€", true},
		{"big-endian UTF-16", "\x00a\x00b\x20\xAC", "ab€", true},
		{"Windows-1252", "\xE9 \x80\x92", "é €’", true},
		{"nothing", "", "", false},
	} {
		text, guessed := Decode([]byte(c.data))
		if string(text) != c.want || guessed != c.guessed {
			t.Errorf("%s: got %q and %v, want %q and %v", c.name, text, guessed, c.want, c.guessed)
		}
	}
}
