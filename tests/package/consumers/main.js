import * as starfold from "starfold";
import "starfold/element";
import { job } from "./job.js";

globalThis.outcome = job(starfold);
