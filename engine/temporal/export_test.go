package temporal

import "go.temporal.io/sdk/client"

var RegisterWorkflows = registerWorkflows

const UpdatesPerLockRun = updatesPerRun

func (s *Store) Client() client.Client { return s.client }

func (s *Store) ClaimsSeen() int {
	s.locks.mu.Lock()
	defer s.locks.mu.Unlock()
	return len(s.locks.queue.Places)
}
