// The GL functions that the renderer calls, loaded through the host. Mote links no GL library.
#pragma once

#include <GL/glcorearb.h>

#include "mote/render_gl.hpp"

namespace mote::gl {

// clang-format off
#define MOTE_GL_FUNCTIONS(X) \
  X(ACTIVETEXTURE, ActiveTexture) X(ATTACHSHADER, AttachShader) X(BINDBUFFER, BindBuffer) \
  X(BINDSAMPLER, BindSampler) X(BINDTEXTURE, BindTexture) X(BINDVERTEXARRAY, BindVertexArray) \
  X(BLENDEQUATIONSEPARATE, BlendEquationSeparate) X(BLENDFUNCSEPARATE, BlendFuncSeparate) \
  X(BUFFERDATA, BufferData) X(CLIENTWAITSYNC, ClientWaitSync) X(COMPILESHADER, CompileShader) \
  X(CREATEPROGRAM, CreateProgram) X(CREATESHADER, CreateShader) X(DELETEBUFFERS, DeleteBuffers) \
  X(DELETEPROGRAM, DeleteProgram) X(DELETESHADER, DeleteShader) X(DELETESYNC, DeleteSync) \
  X(DELETETEXTURES, DeleteTextures) X(DELETEVERTEXARRAYS, DeleteVertexArrays) \
  X(DEPTHMASK, DepthMask) X(DISABLE, Disable) X(DISABLEVERTEXATTRIBARRAY, DisableVertexAttribArray) \
  X(DRAWARRAYSINSTANCED, DrawArraysInstanced) X(ENABLE, Enable) \
  X(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray) X(FENCESYNC, FenceSync) \
  X(FLUSHMAPPEDBUFFERRANGE, FlushMappedBufferRange) X(GENBUFFERS, GenBuffers) \
  X(GENERATEMIPMAP, GenerateMipmap) X(GENTEXTURES, GenTextures) X(GENVERTEXARRAYS, GenVertexArrays) \
  X(GETBUFFERPARAMETERI64V, GetBufferParameteri64v) X(GETINTEGERV, GetIntegerv) \
  X(GETPROGRAMIV, GetProgramiv) X(GETSTRINGI, GetStringi) X(GETUNIFORMLOCATION, GetUniformLocation) \
  X(ISENABLED, IsEnabled) X(LINKPROGRAM, LinkProgram) X(MAPBUFFERRANGE, MapBufferRange) \
  X(PIXELSTOREI, PixelStorei) X(SHADERSOURCE, ShaderSource) X(TEXIMAGE2D, TexImage2D) \
  X(TEXPARAMETERI, TexParameteri) X(UNIFORM1I, Uniform1i) X(UNIFORMMATRIX3FV, UniformMatrix3fv) \
  X(UNIFORMMATRIX4FV, UniformMatrix4fv) X(UNMAPBUFFER, UnmapBuffer) X(USEPROGRAM, UseProgram) \
  X(VERTEXATTRIBDIVISOR, VertexAttribDivisor) X(VERTEXATTRIBPOINTER, VertexAttribPointer)
// clang-format on

struct Api {
#define MOTE_GL_MEMBER(upper, name) PFNGL##upper##PROC name = nullptr;
  MOTE_GL_FUNCTIONS(MOTE_GL_MEMBER)
  MOTE_GL_MEMBER(BUFFERSTORAGE, BufferStorage)  // null unless the context offers it
#undef MOTE_GL_MEMBER

  Status load(GlFunction (*get_proc_address)(const char*));

  [[nodiscard]] GLint integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
  }
};

}  // namespace mote::gl
