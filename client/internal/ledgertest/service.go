// Package ledgertest gives tests of the ledger a project on disk, and a service that answers on cue.
package ledgertest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// Job is one request for a check.
type Job struct {
	Check   string
	Request struct {
		api.Scene
		api.Judging
	}
	Body  json.RawMessage // the whole request
	Files map[string]string
}

// Service stands in for vernierd. Its checks take each reading from the subject's file: "size=12", or for the check
// two only, "two.size=12". A word in place of the number is n/a, or the reason for having no verdict.
type Service struct {
	URL string
	// Checks names what it offers: one and two at first, which are short to write where the kind of check does not matter.
	Checks []string
	// Rules are those of every check.
	Rules []api.RuleInfo
	// Chromium is the version that it reports.
	Chromium string
	// GPU, if set, is the driver that it says it draws with.
	GPU string

	// A request that the gate has given up can outlast it, so the test and the handlers share these under a lock.
	mu   sync.Mutex
	hook func(Job, *api.Result)
	jobs []Job
}

// NewService starts a service with two browsers, whose rules are size (2 to 10) and errors (at most 0).
func NewService(t testing.TB) *Service {
	s := &Service{Chromium: "156.0.1", Checks: []string{"one", "two"}, Rules: []api.RuleInfo{
		{Rule: "size", Unit: "px", Limit: api.Limit{Min: new(2.0), Max: new(10.0)}},
		{Rule: "errors", Unit: "count", Limit: api.Limit{Max: new(0.0)}},
	}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/info", func(w http.ResponseWriter, _ *http.Request) {
		info := api.Info{Chromium: s.Chromium, FFmpeg: "8.0", Fonts: "f0", Renderer: "SwiftShader", GPU: api.GPUOff, Limits: api.ServiceLimits{Browsers: 2}}
		if s.GPU != "" {
			info.Renderer, info.GPU = s.GPU, api.GPUHardware
		}
		_ = json.NewEncoder(w).Encode(info)
	})
	routes.HandleFunc("GET /v1/checks", func(w http.ResponseWriter, _ *http.Request) {
		var list api.CheckList
		for _, name := range s.Checks {
			list.Checks = append(list.Checks, api.CheckInfo{Name: name, RuleVersion: 1, Rules: s.Rules})
		}
		_ = json.NewEncoder(w).Encode(list)
	})
	routes.HandleFunc("POST /v1/checks/{name}", func(w http.ResponseWriter, r *http.Request) {
		job, err := readJob(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		result := s.judge(job)
		s.mu.Lock()
		s.jobs = append(s.jobs, job)
		hook := s.hook
		s.mu.Unlock()
		if hook != nil {
			hook(job, result)
		}
		_ = json.NewEncoder(w).Encode(result)
	})
	routes.HandleFunc("POST /v1/measure", s.listLinks)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Hook sets what may change a result before it is sent, or nil. It can break the connection with panic(http.ErrAbortHandler).
func (s *Service) Hook(hook func(Job, *api.Result)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// TakeJobs gives the jobs that have come since it was last called.
func (s *Service) TakeJobs() (jobs []Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	jobs, s.jobs = s.jobs, nil
	return jobs
}

var link = regexp.MustCompile(`<a href="([^"]*)"`)

// listLinks answers a crawl with the links that the source's own text has. It is the job "measure".
func (s *Service) listLinks(w http.ResponseWriter, r *http.Request) {
	const origin = "http://site.test"
	job, err := readJob(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	job.Check = "measure"
	s.mu.Lock()
	s.jobs = append(s.jobs, job)
	s.mu.Unlock()
	page := struct {
		Origin string   `json:"origin"`
		Links  []string `json:"links"`
	}{Origin: origin}
	for _, match := range link.FindAllStringSubmatch(job.Files[job.Request.Source.File], -1) {
		page.Links = append(page.Links, origin+match[1])
	}
	value, _ := json.Marshal(page) // texts
	frame := api.MeasuredFrame{Values: map[string]json.RawMessage{"links": value}}
	_ = json.NewEncoder(w).Encode(api.Measurement{Frames: []api.MeasuredFrame{frame}, Loaded: s.judge(job).Loaded})
}

func readJob(r *http.Request) (Job, error) {
	job := Job{Check: r.PathValue("name"), Files: map[string]string{}}
	parts, err := r.MultipartReader()
	if err != nil {
		job.Body, err = io.ReadAll(r.Body)
		return job, cmp.Or(err, json.Unmarshal(job.Body, &job.Request))
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF {
			return job, nil
		} else if err != nil {
			return job, err
		}
		data, err := io.ReadAll(part)
		if _, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")); part.FormName() == "files" {
			job.Files[disposition["filename"]] = string(data)
		} else if err == nil {
			job.Body, err = data, json.Unmarshal(data, &job.Request)
		}
		if err != nil {
			return job, err
		}
	}
}

var cue = regexp.MustCompile(`([\w.-]+)=([\w./]+)`)

func (s *Service) judge(job Job) *api.Result {
	result := &api.Result{Check: job.Check, RuleVersion: 1, ElapsedMS: 1, Renderer: api.Renderer{Chromium: s.Chromium, FFmpeg: "8.0", Fonts: "f0", GPU: s.GPU}}
	for _, name := range slices.Sorted(maps.Keys(job.Files)) {
		result.Loaded = append(result.Loaded, api.Loaded{Path: name, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(job.Files[name])))})
	}
	cues := map[string]string{}
	for _, match := range cue.FindAllStringSubmatch(job.Files[job.Request.Source.File], -1) {
		cues[match[1]] = match[2]
	}
	for _, rule := range s.Rules {
		given := job.Request.Limits[rule.Rule]
		rule.Min, rule.Max = cmp.Or(given.Min, rule.Min), cmp.Or(given.Max, rule.Max)
		result.Readings = append(result.Readings, read(rule, cmp.Or(cues[job.Check+"."+rule.Rule], cues[rule.Rule], fmt.Sprint(*cmp.Or(rule.Min, rule.Max)))))
	}
	sumUp(result)
	return result
}

func read(rule api.RuleInfo, text string) api.Reading {
	reading := api.Reading{Rule: rule.Rule, Verdict: api.Pass, Limit: rule.Limit, Unit: rule.Unit, Examined: 1, Where: &api.Where{State: "rest"}}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "n/a":
		reading.Verdict = api.NotApplicable
	case err != nil:
		reading.Verdict, reading.Reason = api.NoVerdict, &api.Reason{Code: api.Code(text), Message: "On cue."}
	default:
		reading.Measured, reading.Message = &value, fmt.Sprintf("It measures %v %s.", value, rule.Unit)
		if value > *rule.Max || rule.Min != nil && value < *rule.Min {
			reading.Verdict = api.Fail
		}
	}
	return reading
}

// Set changes a reading as a cue would, for a Hook.
func Set(result *api.Result, rule, text string) {
	for i, reading := range result.Readings {
		if reading.Rule == rule {
			result.Readings[i] = read(api.RuleInfo{Rule: rule, Unit: reading.Unit, Limit: reading.Limit}, text)
		}
	}
	sumUp(result)
}

func sumUp(result *api.Result) {
	rising := []api.Verdict{api.NotApplicable, api.Pass, api.NoVerdict, api.Fail}
	result.Verdict, result.Reason = api.NotApplicable, nil
	for _, reading := range result.Readings {
		if slices.Index(rising, reading.Verdict) > slices.Index(rising, result.Verdict) {
			result.Verdict = reading.Verdict
		}
		result.Reason = cmp.Or(result.Reason, reading.Reason)
	}
}
