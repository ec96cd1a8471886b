package pigiron.runtime;

/** Marks a function whose bags are often empty, which the planner must keep LIMIT from counting. */
public interface MayReturnEmptyBags {}
