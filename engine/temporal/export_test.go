package temporal

import "go.temporal.io/sdk/client"

var RegisterWorkflows = registerWorkflows

const UpdatesPerLockRun = updatesPerRun

func (s *Store) Client() client.Client { return s.client }
