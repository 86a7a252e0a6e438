package atomicfile

import "os"

const claimEnding = ".lock"

// A Claim tells other programs that a file is in use, until it is released or its program dies.
type Claim struct{ marker *os.File }

// NewClaim claims a path, in a folder that exists. It fails if another claim holds.
func NewClaim(path string) (*Claim, error) {
	removeUnlocked(path + claimEnding)
	marker, err := os.OpenFile(path+claimEnding, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	lock(marker)
	return &Claim{marker}, nil
}

// Claimed reports whether a claim on a path holds. It clears away that of a program that has died.
func Claimed(path string) bool {
	removeUnlocked(path + claimEnding)
	_, err := os.Stat(path + claimEnding)
	return err == nil
}

// Release ends a claim, which may be nil.
func (c *Claim) Release() {
	if c != nil {
		c.marker.Close()
		removeUnlocked(c.marker.Name())
	}
}
