/* Passline's core, and the debug layer's debug.h and session.h. */
#ifndef PASSLINE_PASSLINE_H
#define PASSLINE_PASSLINE_H

#include <passline/analysis.h>
#include <passline/base.h>
#include <passline/builder.h>
#include <passline/debug.h>
#include <passline/extension.h>
#include <passline/flags.h>
#include <passline/instrument.h>
#include <passline/params.h>
#include <passline/pass.h>
#include <passline/pipeline.h>
#include <passline/print.h>
#include <passline/registry.h>
#include <passline/runner.h>
#include <passline/session.h>
#include <passline/sink.h>
#include <passline/text.h>

#endif
