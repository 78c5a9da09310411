"use client";

import { Component, Suspense, type ReactNode } from "react";
import { messageOf } from "@/lib/common/errors";
import { Banner } from "./banner";

interface GuardedProps {
  /** Shown while a lazily loaded part is on its way. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Keeps a part that fails to load or to draw from taking the notebook, and its Python session, down with it. */
export class Guarded extends Component<GuardedProps, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    if (problem !== undefined) return <Banner tone="warning">This could not be shown. {problem}</Banner>;
    return <Suspense fallback={this.props.fallback}>{this.props.children}</Suspense>;
  }
}
