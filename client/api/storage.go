package api

import "encoding/json"

// StorageState is a logged-in session, as Playwright saves it.
type StorageState struct {
	Cookies     []Cookie        `json:"cookies,omitempty"`
	Origins     []OriginStorage `json:"origins,omitempty"`
	Credentials []Passkey       `json:"credentials,omitempty" doc:"Not restored; a note says so."`
}

// Cookie needs either URL or Domain.
type Cookie struct {
	Name                 string  `json:"name"`
	Value                string  `json:"value"`
	URL                  string  `json:"url,omitempty"`
	Domain               string  `json:"domain,omitempty"`
	Path                 string  `json:"path,omitempty"`
	Expires              float64 `json:"expires,omitempty" doc:"Unix seconds; -1 for a session cookie."`
	HTTPOnly             bool    `json:"httpOnly,omitempty"`
	Secure               bool    `json:"secure,omitempty"`
	SameSite             string  `json:"sameSite,omitempty" enum:"Strict,Lax,None"`
	PartitionKey         string  `json:"partitionKey,omitempty"`
	HasCrossSiteAncestor bool    `json:"_crHasCrossSiteAncestor,omitempty"`
}

// OriginStorage is what one origin has stored.
type OriginStorage struct {
	Origin       string           `json:"origin"`
	LocalStorage []StoredItem     `json:"localStorage,omitempty"`
	IndexedDB    []StoredDatabase `json:"indexedDB,omitempty"`
	OPFS         []StoredFile     `json:"opfs,omitempty" doc:"Not restored; a note says so."`
}

// StoredItem is one entry of localStorage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StoredDatabase is one database of IndexedDB.
type StoredDatabase struct {
	Name    string        `json:"name"`
	Version int64         `json:"version"`
	Stores  []ObjectStore `json:"stores,omitempty"`
}

// ObjectStore is a table of a StoredDatabase. With neither kind of key path, each record has a key of its own.
type ObjectStore struct {
	Name          string         `json:"name"`
	KeyPath       *string        `json:"keyPath,omitempty"`
	KeyPathArray  []string       `json:"keyPathArray,omitempty"`
	AutoIncrement bool           `json:"autoIncrement,omitempty"`
	Indexes       []StoredIndex  `json:"indexes,omitempty"`
	Records       []StoredRecord `json:"records,omitempty"`
}

// StoredIndex is an index of an ObjectStore.
type StoredIndex struct {
	Name         string   `json:"name"`
	KeyPath      string   `json:"keyPath,omitempty"`
	KeyPathArray []string `json:"keyPathArray,omitempty"`
	MultiEntry   bool     `json:"multiEntry,omitempty"`
	Unique       bool     `json:"unique,omitempty"`
}

// StoredRecord holds its key and its value as plain JSON or, where they have dates, bytes and the like, in Playwright's encoding.
type StoredRecord struct {
	Key          json.RawMessage `json:"key,omitempty"`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty"`
}

// StoredFile is a file or a directory of an origin's private file system.
type StoredFile struct {
	Path   string `json:"path"`
	Type   string `json:"type"`
	Base64 string `json:"base64,omitempty"`
}

// Passkey is a credential of Playwright's virtual authenticator.
type Passkey struct {
	ID         string `json:"id"`
	RPID       string `json:"rpId"`
	UserHandle string `json:"userHandle"`
	PrivateKey string `json:"privateKey"`
	PublicKey  string `json:"publicKey"`
	SignCount  int64  `json:"signCount,omitempty"`
}
