package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	judging "github.com/skilldrill/skilldrill/golden/grade/judge"
	"github.com/skilldrill/skilldrill/harness/target"
)

// openAgent starts the agent's target and its judge, under one budget, and gives each program its way to start.
func (plan *Plan) openAgent(
	ctx context.Context, programs []*program, tested, named *target.Target, variant *target.Variant,
) error {
	options := plan.Options.Options
	options.Listings, options.Cache = variant.Listings, ""
	session, err := tested.Open(options)
	if err != nil {
		return fmt.Errorf("%s: %w", tested.Name, err)
	}
	plan.closers = append(plan.closers, session.Close, func(*target.Usage) error {
		variant.Close()
		return nil
	})
	judge, err := named.OpenJudge(options, variant)
	plan.closers = append(plan.closers, judge.Close)
	if err != nil {
		return err
	}
	var beginning sync.Mutex
	for _, p := range programs {
		if judge != nil {
			p.judge = judging.With(judge.For(0))
		}
		p.start = func(running context.Context, front target.Front) ending {
			if err := judge.Check(ctx); err != nil { // no agent is paid for work that nobody could judge
				return ending{err: err}
			}
			job := target.Job{Case: p.source}
			beginning.Lock()
			try, err := session.Begin(running, variant.Behind(front), []target.Job{job})
			if beginning.Unlock(); err != nil {
				return ending{err: err}
			}
			return endingOf(try(job))
		}
	}
	return nil
}

// endingOf tells an agent's own failure, which a drill judges, from one that makes the run no evidence.
func endingOf(t transcript.Transcript, err error) ending {
	end := ending{agent: t, err: err}
	if t.Work == nil {
		return end
	}
	end.answer = t.Work.Answer
	if exit, exited := errors.AsType[*agent.ExitError](err); exited {
		end.code, end.log, end.err = exit.Code, cmp.Or(exit.Log, exit.Message), nil
	}
	return end
}

type opener = func(target.Options) (target.Session, error)

// closing makes the end of the run close the agent too, so that the record has what its judge took.
func (plan *Plan) closing(open opener) opener {
	return func(options target.Options) (target.Session, error) {
		session, err := open(options)
		return closingSession{session, plan}, err
	}
}

type closingSession struct {
	target.Session
	plan *Plan
}

func (s closingSession) Close(usage *target.Usage) error { return s.plan.closeAgent(usage) }

func (plan *Plan) closeAgent(usage *target.Usage) (err error) {
	for _, end := range plan.closers {
		err = errors.Join(err, end(usage))
	}
	plan.closers = nil
	return err
}

// estimate guesses the calls of each clean run from its case, since a dry run starts no agent.
func (plan *Plan) estimate(programs []*program, tested *target.Target) {
	perCall := func(protocol faults.Protocol) (drills int) {
		chosen := plan.request.Faults
		if len(chosen) == 0 {
			chosen = usualFaults(protocol, plan.request.Containers, tested.Agent.Host != "")
		}
		for _, fault := range chosen {
			if slices.Contains(fault.Kind.Protocols, protocol) {
				drills += len(schedulesAt(fault, 1))
			}
		}
		return drills
	}
	e := target.Estimate{Model: tested.Name}
	for _, p := range programs {
		replies, runs := p.source.Task.Assignment.LikelyReplies(), 2
		if p.written == nil {
			runs = 1 + replies*perCall(faults.Model) + (replies-1)*perCall(faults.MCP)
		}
		e.Trials, e.Calls = e.Trials+runs, e.Calls+runs*replies
		plan.Run.Cases = append(plan.Run.Cases, *p.source)
	}
	plan.estimates = []target.Estimate{e}
}

// Estimates says what an agent's drills would take, after a dry run.
func (plan *Plan) Estimates() []target.Estimate { return plan.estimates }
