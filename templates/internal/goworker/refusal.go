package goworker

// The generated loops stop at an error. Where that is the right answer, these make
// the calls one by one, so that no other input's loop pays for a test.

func (s *Slot[S, I, P, O]) repeatRefusing() {
	calls := s.Calls
	s.Calls = 1
	for range calls {
		s.bound.repeat()
		s.refused, s.Err = s.refused && s.Err != nil, nil
	}
}

func (s *Slot[S, I, P, O]) eachRefusing() {
	all := s.Copies
	for i := range all {
		s.Copies = all[i : i+1]
		s.bound.each()
		s.refused, s.Err = s.refused && s.Err != nil, nil
	}
}

func (s *Slot[S, I, P, O]) hasRefused() bool { return s.refused }
