package api

// CheckTraits is what a client must know of a check beyond what the service says of it.
type CheckTraits struct {
	// ReadsWholeSite says that the check goes on to every page that the first one links to, so they should all be uploaded at once.
	ReadsWholeSite bool
	// GuessesPaths says that the check tries paths that need not exist, so a missing one is no news. Its findings name those that must.
	GuessesPaths bool
	// HasBaselines says that the request takes the option baseline, has a method Baselines that lists the uploads which
	// follow from it, and is answered with Screenshots that can take their place.
	HasBaselines bool
	// ReadsFilesOnly says that the check judges media files, and so needs no browser.
	ReadsFilesOnly bool
}

// Traits are declared on a wire type and not sent by the service, because the uploads are chosen before it has answered anything.
type withTraits interface{ Traits() CheckTraits }

// TraitsOf gives the traits of the named check. Most have none, and nor has one that is newer than this package.
func TraitsOf(check string) CheckTraits {
	if request, declares := NewCheckRequest(check).(withTraits); declares {
		return request.Traits()
	}
	return CheckTraits{}
}
