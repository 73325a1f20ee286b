package ledger

// Inputs gives the digest of each file that a subject names under inputs, as it is now.
func (s *Status) Inputs(subject *Subject) map[string]string { return s.survey.disk.inputsOf(subject) }

// FileDigest is that of what a page would get for this path from the root, or empty if there is no such file.
func (s *Status) FileDigest(name string) string {
	d := s.survey.disk
	if rivals := d.rivalsOf(name); d.upload(name) == "" && len(rivals) > 0 {
		name = rivals[0]
	}
	return d.upload(name)
}
