package sinew

import (
	"fmt"

	"github.com/sinew/sinew/internal/frame"
)

// Reserve makes room for count characters of the rig, counting those that it has,
// each with two clips playing. Call it while loading: it and the next Update
// take the memory, and no later frame grows a table or a page for them.
//
// While any rig has room reserved, the memory of removed characters is kept.
// A count of 0 ends that. Room is not a limit, nor barred to other rigs.
// The error wraps [ErrFull] if so many would not fit, and then nothing changes.
func (r *Rig) Reserve(count int) error {
	if err := r.reserve(count); err != nil {
		return fmt.Errorf("sinew: Reserve: %w", err)
	}
	return nil
}

func (r *Rig) reserve(count int) error {
	switch {
	case !r.alive():
		return errStaleRig
	case count < 0:
		return fmt.Errorf("the count is %d, but must not be negative", count)
	}
	s, before := r.service, r.reserved
	r.reserved = count
	if count > before {
		if err := s.checkReserved(count); err != nil {
			r.reserved = before
			return err
		}
	}
	s.makeRoom()
	return nil
}

// checkReserved returns an error unless all that is reserved would fit. One rig's count is checked alone first, lest a sum overflow.
func (s *Service) checkReserved(count int) error {
	if err := s.tables.CheckRecords(count); err != nil {
		return err
	}
	total := 0
	for _, rig := range s.rigs {
		total += max(rig.characters, rig.reserved)
	}
	if err := s.tables.CheckRecords(total); err != nil {
		return err
	}
	return s.checkRoom(s.tables.Options, s.tables.Limit(), nil, nil)
}

// makeRoom grows the tables and pages to hold all that the rigs have reserved.
func (s *Service) makeRoom() {
	var rooms []frame.Room
	for _, rig := range s.rigs {
		if rig.reserved > 0 {
			rooms = append(rooms, frame.Room{Rig: rig.tables, Count: max(0, rig.reserved-rig.characters)})
		}
	}
	s.tables.Reserved = len(rooms) > 0
	s.tables.MakeRoom(rooms)
	s.fitCharacters()
}
