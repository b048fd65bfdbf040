package record

// ReadDetails takes the raw replies and traces from the run's file. A running run writes them there
// and keeps none in memory.
func (r *Run) ReadDetails(path string) error {
	lacking := map[Slot]*Trial{}
	builtin, tasks := map[string]bool{}, map[string]bool{}
	for _, model := range r.Models {
		builtin[model.Name] = model.Builtin()
	}
	for _, c := range r.Cases {
		if c.Task != nil {
			tasks[c.ID] = true
		}
	}
	for i, trial := range r.Trials {
		if trial.Raw == "" && trial.Task == nil && (!builtin[trial.Model] || tasks[trial.Case]) {
			lacking[trial.Slot()] = &r.Trials[i]
		}
	}
	if len(lacking) == 0 || path == "" {
		return nil
	}
	_, err := read(path, func(_ *Run, entry line) {
		if whole := entry.Trial; whole != nil {
			if trial := lacking[whole.Slot()]; trial != nil {
				trial.Raw, trial.Task = whole.Raw, whole.Task
			}
		}
	})
	return err
}
