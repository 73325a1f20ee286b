package api

// JobList answers GET /v1/jobs.
type JobList struct {
	Jobs []Job `json:"jobs" doc:"Running and queued now, the oldest first."`
}

// The states of a Job.
const (
	JobQueued  = "queued"
	JobRunning = "running"
)

// Job is a request that the service has taken and not yet answered.
type Job struct {
	ID        string `json:"id" doc:"The request's X-Request-Id."`
	Route     string `json:"route" doc:"Such as /v1/render."`
	State     string `json:"state" enum:"queued,running" doc:"Whether it has a slot yet."`
	Done      int    `json:"done" doc:"Frames, moments or states finished so far."`
	Total     int    `json:"total" doc:"How many there are to do; 0 while that is not known."`
	ElapsedMS int64  `json:"elapsed_ms" doc:"Since it joined the queue."`
}
