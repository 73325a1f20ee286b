package api

import "encoding/json"

// StorageState is a logged-in session, as Playwright saves it.
type StorageState struct {
	Cookies     []Cookie        `json:"cookies,omitempty" doc:"Set before the page loads."`
	Origins     []OriginStorage `json:"origins,omitempty" doc:"What each origin has stored."`
	Credentials []Passkey       `json:"credentials,omitempty" doc:"Not restored; a note says so."`
}

// Cookie needs either URL or Domain.
type Cookie struct {
	Name                 string  `json:"name" doc:"The cookie's name."`
	Value                string  `json:"value" doc:"The cookie's value."`
	URL                  string  `json:"url,omitempty" doc:"In place of domain and path."`
	Domain               string  `json:"domain,omitempty" doc:"With a leading dot, also its subdomains."`
	Path                 string  `json:"path,omitempty" doc:"Under which it is sent."`
	Expires              float64 `json:"expires,omitempty" doc:"Unix seconds; -1 for a session cookie."`
	HTTPOnly             bool    `json:"httpOnly,omitempty" doc:"Hidden from scripts."`
	Secure               bool    `json:"secure,omitempty" doc:"Sent over https only."`
	SameSite             string  `json:"sameSite,omitempty" enum:"Strict,Lax,None" doc:"When other sites may send it."`
	PartitionKey         string  `json:"partitionKey,omitempty" doc:"The top-level site of a partitioned cookie."`
	HasCrossSiteAncestor bool    `json:"_crHasCrossSiteAncestor,omitempty" doc:"Part of a partitioned cookie's key, as Playwright saves it."`
}

// OriginStorage is what one origin has stored.
type OriginStorage struct {
	Origin       string           `json:"origin" doc:"Its scheme, host and port."`
	LocalStorage []StoredItem     `json:"localStorage,omitempty" doc:"Its items."`
	IndexedDB    []StoredDatabase `json:"indexedDB,omitempty" doc:"Its databases."`
	OPFS         []StoredFile     `json:"opfs,omitempty" doc:"Not restored; a note says so."`
}

// StoredItem is one entry of localStorage.
type StoredItem struct {
	Name  string `json:"name" doc:"Its key."`
	Value string `json:"value" doc:"Its text."`
}

// StoredDatabase is one database of IndexedDB.
type StoredDatabase struct {
	Name    string        `json:"name" doc:"The database's name."`
	Version int64         `json:"version" doc:"At which it is opened."`
	Stores  []ObjectStore `json:"stores,omitempty" doc:"Its object stores."`
}

// ObjectStore is a table of a StoredDatabase. With neither kind of key path, each record has a key of its own.
type ObjectStore struct {
	Name          string         `json:"name" doc:"The store's name."`
	KeyPath       *string        `json:"keyPath,omitempty" doc:"Where a record holds its key."`
	KeyPathArray  []string       `json:"keyPathArray,omitempty" doc:"The same, for a key of several parts."`
	AutoIncrement bool           `json:"autoIncrement,omitempty" doc:"Whether it makes its own keys."`
	Indexes       []StoredIndex  `json:"indexes,omitempty" doc:"The store's indexes."`
	Records       []StoredRecord `json:"records,omitempty" doc:"What it holds."`
}

// StoredIndex is an index of an ObjectStore.
type StoredIndex struct {
	Name         string   `json:"name" doc:"The index's name."`
	KeyPath      string   `json:"keyPath,omitempty" doc:"What it indexes."`
	KeyPathArray []string `json:"keyPathArray,omitempty" doc:"The same, for a key of several parts."`
	MultiEntry   bool     `json:"multiEntry,omitempty" doc:"Whether each item of an array is a key."`
	Unique       bool     `json:"unique,omitempty" doc:"Whether a key may come only once."`
}

// StoredRecord holds its key and its value as plain JSON or, where they have dates, bytes and the like, in Playwright's encoding.
type StoredRecord struct {
	Key          json.RawMessage `json:"key,omitempty" doc:"Where JSON can hold it."`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty" doc:"Otherwise, as Playwright encodes it."`
	Value        json.RawMessage `json:"value,omitempty" doc:"Where JSON can hold it."`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty" doc:"Otherwise, as Playwright encodes it."`
}

// StoredFile is a file or a directory of an origin's private file system.
type StoredFile struct {
	Path   string `json:"path" doc:"Within the origin's private file system."`
	Type   string `json:"type" doc:"Whether it is a file or a directory."`
	Base64 string `json:"base64,omitempty" doc:"Its content."`
}

// Passkey is a credential of Playwright's virtual authenticator.
type Passkey struct {
	ID         string `json:"id" doc:"The credential's id."`
	RPID       string `json:"rpId" doc:"The site that it is for."`
	UserHandle string `json:"userHandle" doc:"The account that it is for."`
	PrivateKey string `json:"privateKey" doc:"As Playwright saves it."`
	PublicKey  string `json:"publicKey" doc:"As Playwright saves it."`
	SignCount  int64  `json:"signCount,omitempty" doc:"How often it has been used."`
}
