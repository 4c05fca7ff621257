"use client";
// Next.js also imports and renders this on the server.
import { useEffect } from "react";
import * as starfold from "starfold";
import "starfold/element";
import { job } from "../job.js";

export default function Page() {
  useEffect(() => {
    globalThis.outcome = job(starfold);
  }, []);
  return <starfold-app />;
}
